#pragma once

#include "model/difference.h"
#include "operations/connection.h"

namespace hivemend {

struct DiffRequest {
  std::string old_metastore;  ///< These two are as Connection::metastore.
  std::string new_metastore;
  Strings tables;
  Strings engines;  ///< These two are as in a ScanRequest.
  Strings switches;
};

Result<Differences> RunDiff(const SiteOptions& site_options, const DiffRequest& request);

}  // namespace hivemend
