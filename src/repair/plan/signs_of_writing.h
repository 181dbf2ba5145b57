#pragma once

#include <map>

#include "storage/resolver.h"

namespace hivemend {

/// Whether a job seems to be writing at a location, or that cannot be told; in words, or empty.
std::string SignOfWriter(const Resolver& resolver, const std::string& location);

/// Tells whether the directories below a table are finished, so that queries may see them.
class LoadWatch {
 public:
  static constexpr std::int64_t kDefaultQuietSeconds = 3600;

  LoadWatch(const Resolver& resolver, std::string root, std::int64_t quiet_seconds)
      : resolver_(resolver), root_(std::move(root)), quiet_seconds_(quiet_seconds) {}

  /// Refuses one that is young or that a job is writing, and otherwise gives the time of its oldest file.
  Result<std::int64_t> CheckFinished(const std::string& name);

 private:
  /// All that lies in the scratch directories that are right below a directory.
  const Result<Inventory>& ScratchIn(const std::string& directory);

  const Resolver& resolver_;
  std::string root_;
  std::int64_t quiet_seconds_;
  std::map<std::string, Result<Inventory>> scratch_;
};

}  // namespace hivemend
