// Moves files or whole directories within one store.

#include <algorithm>

#include "model/location.h"
#include "repair/run/move_runner.h"
#include "repair/run/run_context.h"
#include "repair/steps/hiveql.h"

namespace hivemend {
namespace {

Status ValidateMoves(const Plan& plan, const PlanStep& step) {
  const auto is_whole = [](const Change& change) {
    return change.items.size() == 1 && change.after.contains(state::kPlace);
  };
  return std::ranges::all_of(step.changes, is_whole) ? HasItems(plan, step)
                                                     : Invalid("a move lacks its source or its target");
}

/// `dfs` has no quoting, and takes globs.
Status AddMove(const Change& change, HiveQl& sql) {
  const std::string& from = change.items.at(0);
  const std::string& to = change.after.at(state::kPlace);
  if (!std::ranges::all_of(from + to,
                           [](char c) { return IsLetter(c) || IsDigit(c) || std::string_view("/:._-=").contains(c); }))
    return Unsupported("Hive's `dfs` command cannot name {} or {} safely", from, to);
  const std::string mkdir = fmt::format("dfs -mkdir -p {}", ParentPath(to));
  if (IsInQuarantine(to) && !Contains(sql.statements, mkdir))
    sql.statements.append_range(Strings{mkdir, fmt::format("dfs -chmod 700 {}", QuarantineOf(to))});
  sql.statements.push_back(fmt::format("dfs -mv {} {}", from, to));
  sql.rollback.push_back(fmt::format("dfs -mv {} {}", to, from));
  return {};
}

Result<HiveQl> MovesHiveQl(const PlanStep& step, const HiveQlTarget& /*target*/) {
  HiveQl sql;
  for (const Change& change : step.changes) HM_TRY(AddMove(change, sql));
  return sql;
}

Result<std::unique_ptr<StepRunner>> MakeMoveRunner(RunContext& context) {
  return std::make_unique<MoveRunner>(context.files);
}

}  // namespace

const StepType step_type::kMoveFiles{.name = "move-files",
                                     .writes = StepType::Writes::kFiles,
                                     .mark = '~',
                                     .validate = ValidateMoves,
                                     .simulate = LeavesDraftAlone,
                                     .to_hiveql = MovesHiveQl,
                                     .privileges = PrivilegesToMove,
                                     .make_runner = MakeMoveRunner};

}  // namespace hivemend
