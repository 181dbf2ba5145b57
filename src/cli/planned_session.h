#pragma once

#include "cli/session.h"
#include "repair/proof/draft.h"
#include "report/run_report.h"
#include "scan/table_scan.h"

namespace hivemend {

// Looks at the tables of a plan again, with the engines that it was proved for.

/// The plan that the command names. `text` gets its file's content.
Result<Plan> LoadPlan(const Arguments& arguments, std::string& text);
Strings TablesOf(const Plan& plan, bool only_rewritten = false);

Result<Session> OpenAsPlanned(Arguments arguments, const Plan& plan, const Strings& tables);
/// Adds the warnings and errors that the finished tables have now, and that the plan did not expect to stay.
void CheckAfterwards(const Arguments& arguments, const Plan& plan, RunReport& report);
/// Has `use` work on a draft of the table as it is today.
Status WithTodaysDraft(const Arguments& arguments, const Plan& plan, const std::string& table,
                       const std::function<Status(const ScanContext&, Draft&)>& use);

}  // namespace hivemend
