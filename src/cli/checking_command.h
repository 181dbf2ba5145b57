#pragma once

#include "cli/findings_command.h"
#include "operations/check.h"

namespace hivemend {

/// What `check`, `merge` and an executor's task share: the question that a check answers.
class CheckingCommand : public FindingsCommand {
 protected:
  /// Unless the question `is_typed`, it comes from another process.
  CheckingCommand(std::string its_name, std::string its_help, const std::vector<Uses>& uses, bool is_typed);

  /// What a check looks at. Its shards must agree on all of it.
  Json Question() const;
  Status TakeQuestion(const Json& question);

  /// A whole check, which takes over what `shards` gives.
  Result<ExitCode> CheckAndConclude(decltype(CheckRequest::shards) shards);
  Result<Report> CheckOneShard(const std::string& shard);

  bool forgets_history = false;
  bool changed_only = false;

 private:
  CheckRequest Request() const;
  /// In the format of the main report, or as HTML if none is asked for.
  Output OutputOfTeams() const;
  Status WriteTeamReports(const CheckResult& result) const;

  std::size_t sample_ = 0;
  std::size_t split_above_ = ShardRequest().split_above;
  std::string baseline_;
  std::string team_reports_;
};

}  // namespace hivemend
