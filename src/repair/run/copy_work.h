#pragma once

#include "repair/run/rewrite_ledger.h"
#include "repair/run/rewrite_runner.h"
#include "repair/run/table_work.h"

namespace hivemend {

/// Finds the copies that one attempt has to make or remove, given the old files that are still to be dealt with.
class CopyWork {
 public:
  /// The journal's copies that are not `kept` lose their entries in `work`, and go unless they are made again.
  struct Input {
    const StepType& type;
    std::vector<WatchedPlace> places;  ///< With only those files.
    std::set<std::string> gone_ahead;  ///< Old files whose cut-over has begun.
    std::set<std::string> kept;        ///< Copies that must stay, whatever has become of their sources.
  };

  /// Gives the type's task its items.
  static Result<CopyWork> Shape(RunContext& context, const PlannedTable& table, Input input, TableWork& work);

  std::set<std::string> replaced;  ///< The files that have a copy, once the task is done.
  std::set<std::string> merged;    ///< And those whose rows are in another's.
};

/// The task of this type, which the plan must have.
TableWork::Task& TaskOf(TableWork& work, const StepType& type);

/// Has the task of this type remove the copies that the journal has and that are not kept, and make those of the jobs.
void AssignCopies(RunContext& context, const StepType& type, const std::set<std::string>& kept,
                  std::vector<CopyJob> jobs, TableWork& work);

}  // namespace hivemend
