#pragma once

#include "operations/plan.h"
#include "repair/plan/reordering.h"

namespace hivemend {

// Turns what the user typed for a plan into what the planners take, or says what is wrong with it.

Result<PlanOptions> PlanOptionsOf(const PlanRequest& request, const std::string& command);

/// An override is for one table, and must name that table's columns.
Status CheckOverrides(const PlanRequest& request, const Warehouse& warehouse, const PlanOptions& options,
                      const std::vector<const TableOutline*>& tables);

Result<Reorder> ReorderOf(const ReorderRequest& request, const Table& table);

/// In lower case, and in `database` unless it names another.
Result<std::string> NewTableName(const std::string& given, const std::string& database);

}  // namespace hivemend
