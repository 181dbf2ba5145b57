#pragma once

#include "model/answer.h"
#include "operations/session.h"

namespace hivemend {

struct ReadRequest {
  ScanRequest scan;        ///< Of one table, and one engine.
  std::size_t limit = 20;  ///< 0 for every row.
  Strings columns;
  std::string where;  ///< COLUMN=VALUE
};

struct ReadResult {
  Answer answer;
  EngineProfile engine;
  std::map<std::string, std::string> setting_sources;
  std::vector<Caveat> caveats;
};

/// What `SELECT *` would return.
Result<ReadResult> RunRead(const Connection& connection, const ReadRequest& request, Observer& observer);

}  // namespace hivemend
