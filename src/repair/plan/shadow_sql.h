#pragma once

#include "repair/plan/column_steps.h"
#include "repair/plan/recipes.h"

namespace hivemend {

/// Adds the step in which Hive copies the table into a new one with these columns, and the two change names.
/// With no batches, Hive reads the table itself. Otherwise it reads each layout through a table of its own.
Status ProposeShadowSql(TablePlanner& planner, const ColumnChange& change, const std::vector<BatchRewrite>& batches);

}  // namespace hivemend
