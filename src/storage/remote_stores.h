#pragma once

#include <map>
#include <mutex>

#include "storage/store_type.h"

namespace hivemend {

/// One store for each file system that the site's configuration or a `--map` names, made when first wanted.
class RemoteStores {
 public:
  static Result<std::shared_ptr<RemoteStores>> Create(const Access& access);

  /// Lets a server be used that a `--map` leads to.
  Status Allow(const Location& target);
  /// Null, with what to configure in `advice`, when nothing leads there.
  Result<const StoreReader*> Find(const Location& location, std::string& advice);

 private:
  struct Slot {
    Result<std::unique_ptr<StoreReader>> store;
    std::string advice;
  };

  std::vector<std::unique_ptr<StoreType>> types_;
  std::mutex mutex_;
  std::map<std::string, Slot> stores_;
};

}  // namespace hivemend
