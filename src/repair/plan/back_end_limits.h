#pragma once

#include "repair/plan/table_planner.h"

namespace hivemend {

/// Refuses a step that the way to the metastore could not write, or could not undo. It may mark the step, or add a
/// caution.
Status FitToBackEnd(const PlanContext& context, const Table& table, PlanStep& step, Strings& cautions);
}  // namespace hivemend
