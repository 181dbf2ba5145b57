#pragma once

#include "repair/run/drift.h"
#include "repair/run/executor.h"

namespace hivemend {

/// What applying a plan to one table, or undoing that, consists of. It is made under the table's lock.
struct TableWork {
  struct Task {
    const PlanStep* step = nullptr;
    Strings items;
    TargetFinder target_of;
    std::function<Status()> precondition;  ///< Once the tasks before it are done.
  };

  JournalEntries entries;  ///< This run's own, from earlier attempts.
  std::vector<Task> tasks;
  /// Before each batch, given its items and the table as it is now. An orphan has none.
  std::function<Status(const Strings&, const State&)> guard;
  std::function<Status()> last_look;  ///< Once every task is done.
  bool is_offline = false;            ///< Even if the plan does not ask for that.
  bool awaits_cutover = false;        ///< The tasks are only the first of the table's.
};

/// Makes every check of every task, so that a table is begun only if it can be finished. It only reads, and adds to
/// `changes` the items that would change, up to a failure.
Status DryRunTable(RunContext& context, const TableWork& work, std::uint64_t* changes = nullptr);

/// Looks at a table and gives its work, or refuses it.
using WorkFinder = std::function<Result<TableWork>(RunContext&, const PlannedTable&)>;

/// The tasks alone, with no look at what else has changed.
Result<TableWork> TasksToApply(RunContext& context, const PlannedTable& table);
Result<TableWork> WorkToApply(RunContext& context, const PlannedTable& table);

/// Judges an undo against today's files, given the steps and what came later: see CheckUndoSpares.
using UndoPreview =
    std::function<Status(const std::string& table, const std::vector<const PlanStep*>&, const Strings& later)>;
Result<TableWork> WorkToUndo(RunContext& context, const PlannedTable& table, const UndoPreview& preview);

}  // namespace hivemend
