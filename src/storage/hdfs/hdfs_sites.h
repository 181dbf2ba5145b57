#pragma once

#include <string>
#include <vector>

#include "net/endpoint.h"
#include "site/settings.h"

namespace hivemend {

/// One HDFS name space, and the servers that speak WebHDFS for it.
struct HdfsSite {
  std::string name;  ///< As locations spell it: "hdfs://nameservice1".
  Strings aliases;   ///< Its NameNodes' own addresses, spelt likewise.
  Endpoints servers;
  bool tls = false;
  std::string origin;  ///< The setting that gave the servers.
};

/// The nameservices and the default file system of the site's configuration. Other hosts are never contacted: a stale
/// location may name one that now belongs to somebody else.
Result<std::vector<HdfsSite>> ConfiguredHdfsSites(const Settings& site);

}  // namespace hivemend
