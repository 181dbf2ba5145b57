#pragma once

#include "operations/connection.h"
#include "operations/observer.h"
#include "repair/run_results.h"

namespace hivemend {

struct RunList {
  std::string journal;  ///< Its path.
  std::vector<RunRecord> runs;
};

Result<RunList> ListRuns(const Connection& connection);

struct HistoryRequest {
  std::string run;       ///< An id, the start of one, or `last`.
  bool samples = false;  ///< Adds a row of each table as it read before and after.
};

Result<RunHistory> ReadRunHistory(const Connection& connection, const HistoryRequest& request, Observer& observer);

}  // namespace hivemend
