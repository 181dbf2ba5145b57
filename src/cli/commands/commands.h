#pragma once

#include "base/result.h"
#include "cli/arguments.h"

namespace hivemend {

// Each is in the file of its name. A failure is printed by main, which then exits 2.

Result<ExitCode> ApplyCommand(const Arguments& arguments);
Result<ExitCode> CheckCommand(const Arguments& arguments);
Result<ExitCode> DemoCommand(const Arguments& arguments);
Result<ExitCode> DiffCommand(const Arguments& arguments);
Result<ExitCode> EnginesCommand(const Arguments& arguments);
Result<ExitCode> ExplainCommand(const Arguments& arguments);
Result<ExitCode> HistoryCommand(const Arguments& arguments);
Result<ExitCode> InspectCommand(const Arguments& arguments);
Result<ExitCode> MergeCommand(const Arguments& arguments);
Result<ExitCode> PlanAlterCommand(const Arguments& arguments);
Result<ExitCode> PlanCleanCommand(const Arguments& arguments);
Result<ExitCode> PlanRenameCommand(const Arguments& arguments);
Result<ExitCode> PlanReorderCommand(const Arguments& arguments);
Result<ExitCode> PlanRepairCommand(const Arguments& arguments);
Result<ExitCode> PreviewCommand(const Arguments& arguments);
Result<ExitCode> PurgeCommand(const Arguments& arguments);
Result<ExitCode> ReadCommand(const Arguments& arguments);
Result<ExitCode> RehearseCommand(const Arguments& arguments);
Result<ExitCode> RulesCommand(const Arguments& arguments);
Result<ExitCode> SnapshotCommand(const Arguments& arguments);
Result<ExitCode> TaskCommand(const Arguments& arguments);
Result<ExitCode> UndoCommand(const Arguments& arguments);
Result<ExitCode> UsageCommand(const Arguments& arguments);

}  // namespace hivemend
