#pragma once

#include "repair/plan/table_planner.h"

namespace hivemend {

/// Why the planner's rewrite cannot be switched without a pause; empty if it can.
std::string WhySwitchNeedsPause(const TablePlanner& planner, const Rewrite& rewrite);

/// The steps of that switch, of which the first only copies. `cascade` gives partitions their new columns, and
/// `closing` is the last change to the table itself in a cut-over with a pause.
std::vector<PlanStep> SwitchSteps(const TablePlanner& planner, const Rewrite& rewrite, const PlanStep& cascade,
                                  PlanStep closing);

Strings SwitchCautions(const Rewrite& rewrite);

}  // namespace hivemend
