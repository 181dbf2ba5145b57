#pragma once

#include "model/report.h"
#include "model/timeline.h"
#include "operations/session.h"

namespace hivemend {

struct ExplainRequest {
  ScanRequest scan;      ///< Of one table.
  std::size_t rows = 2;  ///< To show of each layout.
};

struct ExplainResult {
  Json explanation;  ///< The metastore, the files and the engines side by side.
  Report report;
  Timeline timeline;
  std::vector<Consumer> consumers;
};

Result<ExplainResult> RunExplain(const Connection& connection, const ExplainRequest& request, Observer& observer);

}  // namespace hivemend
