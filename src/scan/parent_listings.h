#pragma once

#include <map>
#include <mutex>

#include "storage/resolver.h"

namespace hivemend {

/// The directories of one table that hold its partitions, each listed once. Safe to share between threads.
class ParentListings {
 public:
  explicit ParentListings(Address root) : root_(std::move(root)) {}

  /// The entry for a path below the root; null if it is not listed.
  const Entry* Find(std::string_view path);
  /// Hands over a listing, which is made now unless Find has made it.
  Result<std::vector<Entry>> Take(const std::string& below);

 private:
  struct Listed {
    std::once_flag once;
    Result<std::vector<Entry>> entries;
  };

  Listed& Of(const std::string& below);

  Address root_;
  std::mutex mutex_;
  std::map<std::string, Listed> listed_;
};

}  // namespace hivemend
