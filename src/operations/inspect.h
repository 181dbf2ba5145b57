#pragma once

#include "base/json.h"
#include "operations/connection.h"

namespace hivemend {

struct InspectRequest {
  std::string file;  ///< A local path, or a location.
  std::size_t rows = 0;
};

/// The file's schema, statistics and first rows.
Result<Json> RunInspect(const Connection& connection, const InspectRequest& request);

}  // namespace hivemend
