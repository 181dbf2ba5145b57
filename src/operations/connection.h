#pragma once

#include "site/site.h"

namespace hivemend {

/// How every operation reaches the warehouse and hivemend's own state.
struct Connection {
  std::string metastore;  ///< A URL, a dump or a snapshot. Empty for the one that the site's files name.
  Strings mappings;       ///< FROM=TO
  SiteOptions site;
  std::string state_directory;  ///< Empty for the user's own.
  int jobs = 0;                 ///< 0 to follow the cores and the store.
};

}  // namespace hivemend
