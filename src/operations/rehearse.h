#pragma once

#include "operations/connection.h"
#include "operations/observer.h"
#include "repair/run_results.h"

namespace hivemend {

struct RehearseRequest {
  std::string directory;  ///< Local, and new or empty.
  Strings partitions;     ///< Filters for those to copy.
  bool samples = false;
};

/// Applies the plan to a copy of the metastore and of its files, and compares what each engine reads.
Result<RehearsalReport> RunRehearsal(const Connection& connection, Plan whole, const RehearseRequest& request,
                                     Observer& observer);

}  // namespace hivemend
