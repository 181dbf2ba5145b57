#pragma once

#include <string>

#include "net/request_gate.h"
#include "site/settings.h"

namespace hivemend {

/// What a client needs to reach the site's servers.
struct Access {
  Settings site;
  RequestPolicy policy;
  std::string ca_file;   ///< Goes before any trust store that the site's files name.
  std::string password;  ///< Of the metastore's database.
};

}  // namespace hivemend
