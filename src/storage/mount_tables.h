#pragma once

#include <string>
#include <vector>

#include "model/location.h"
#include "site/settings.h"

namespace hivemend {

/// The site's viewfs mount tables. Hadoop resolves them in the client, so no server knows these paths.
class MountTables {
 public:
  MountTables() = default;
  explicit MountTables(const Settings& site);

  /// Where a mount leads the location; the location itself if none does.
  Location Follow(const Location& location) const;

  /// Each mount point as a location, with its target.
  std::vector<std::pair<std::string, std::string>> Links() const;

 private:
  struct Mount {
    std::string table;
    std::string path;
    std::string target;
  };

  std::vector<Mount> mounts_;  ///< Longest path first.
  bool overloads_hdfs_ = false;
};

}  // namespace hivemend
