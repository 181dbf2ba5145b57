#pragma once

#include <map>
#include <mutex>

#include "base/access.h"
#include "model/location.h"
#include "storage/hdfs_sites.h"
#include "storage/store.h"

namespace hivemend {

/// One store for each file system that the site's configuration or a `--map` names, made when first wanted.
class RemoteStores {
 public:
  static Result<std::shared_ptr<RemoteStores>> Create(const Access& access);

  /// Lets `webhdfs://` or `swebhdfs://` servers be used that the configuration lacks.
  Status AddWebHdfs(const Location& gateway, const std::string& origin);
  /// Null, with what to configure in `advice`, when nothing leads there.
  Result<const StoreReader*> Find(const Location& location, std::string& advice);

 private:
  RemoteStores(Access access, std::vector<HdfsSite> sites) : access_(std::move(access)), sites_(std::move(sites)) {}

  const HdfsSite* SiteOf(const std::string& file_system) const;
  Result<std::unique_ptr<StoreReader>> MakeBucketStore(const Location& location, std::string& advice);

  struct Slot {
    Result<std::unique_ptr<StoreReader>> store;
    std::string advice;
  };

  Access access_;
  std::vector<HdfsSite> sites_;
  std::mutex mutex_;
  std::map<std::string, Slot> stores_;
  std::map<std::string, std::shared_ptr<RequestGate>> gates_;  ///< By S3 endpoint.
};

}  // namespace hivemend
