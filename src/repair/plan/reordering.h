#pragma once

#include "repair/plan/table_planner.h"

namespace hivemend {

struct Reorder {
  Strings columns;        ///< Each of the table's, once.
  std::string view_name;  ///< In full; empty for one beside the table's.
};

/// Tries each method on a planner of its own, and gives that of the method asked for, or else of a rewrite. What the
/// others would cost is in its details.
std::unique_ptr<TablePlanner> PlanReordering(const PlanContext& context, const TableFacts& facts, const Reorder& order);

}  // namespace hivemend
