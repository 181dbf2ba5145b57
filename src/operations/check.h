#pragma once

#include <functional>

#include "operations/shards.h"
#include "operations/teams.h"

namespace hivemend {

struct CheckRequest {
  ScanRequest scan;
  RuleChoice rules;
  std::size_t sample = 0;  ///< The files to open in each partition; 0 for all.
  bool no_cache = false;   ///< Nothing is kept for the next check.
  bool forgets_history = false;
  bool changed_only = false;
  std::optional<Report> baseline;
  bool wants_details = false;
  TeamChoice teams;
  bool wants_team_reports = false;
  /// Gives what shards have done of the work, which is then not done again. Null to do it all here.
  std::function<Result<std::vector<ShardPart>>(const Session&)> shards;
};

struct CheckResult {
  Report report;
  PageDetails details;
  std::map<std::string, Report> team_reports;
};

Result<CheckResult> RunCheck(const Connection& connection, const CheckRequest& request, Observer& observer);

/// One share of a check. The report's member `shard` is what CheckRequest::shards gives later.
Result<Report> CheckShard(const Connection& connection, const CheckRequest& request, const ShardRequest& shard,
                          Observer& observer);

}  // namespace hivemend
