#pragma once

#include <functional>

#include "operations/session.h"
#include "repair/proof/draft.h"
#include "repair/run_results.h"

namespace hivemend {

// Looks at the tables of a plan again, with the engines that it was proved for.

struct PlanFile {
  Plan plan;
  std::string text;  ///< As the journal keeps it.
};

Result<PlanFile> LoadPlan(const std::string& path);

Strings TablesOf(const Plan& plan, bool only_rewritten = false);

ScanRequest AsPlanned(const Plan& plan, const Strings& tables);

/// Adds the warnings and errors that the finished tables have now, and that the plan did not expect to stay.
void CheckAfterwards(const Connection& connection, const Plan& plan, RunReport& report, Observer& observer);

/// Has `use` work on a draft of the request's one table as it is today.
Status WithTodaysDraft(const Connection& connection, ScanRequest request, Observer& observer,
                       const std::function<Status(const ScanContext&, Draft&)>& use);

}  // namespace hivemend
