#pragma once

#include "operations/connection.h"
#include "repair/run/copier.h"

namespace hivemend {

/// A worker's share of a rewrite.
struct CopyRequest {
  Plan plan;                           ///< With the one table, and no steps.
  std::optional<std::string> sandbox;  ///< As for FileAccess.
  std::vector<CopyJob> jobs;
};

/// For each job, the state of its verified copy, or why there is none.
Result<std::vector<Result<State>>> CopyFiles(const Connection& connection, const CopyRequest& request);

}  // namespace hivemend
