#pragma once

#include <vector>

#include "base/result.h"
#include "site/settings.h"

namespace hivemend {

/// The site's configuration files. Each engine reads only its own, so a Trino switch in hive-site.xml does nothing.
struct SiteFiles {
  Settings hadoop;  ///< What Hive sees, and what connections are made from.
  Settings spark;
  Settings trino;

  /// With no directories, those that the environment names, or else the usual ones under /etc. Of several files of
  /// one name the first counts, as on a class path.
  static Result<SiteFiles> Read(const Strings& directories);
};

}  // namespace hivemend
