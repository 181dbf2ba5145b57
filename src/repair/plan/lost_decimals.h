#pragma once

#include "repair/plan/recipes.h"

namespace hivemend {

/// The table's columns, with each decimal(p,p) that is filled widened so that the old writer keeps its zeros. Refuses a
/// fill that names no decimal, or that does not fit it.
Result<std::vector<ColumnRecord>> ColumnsForFills(const Table& table, const Parameters& fills, bool widens);

/// Counts the lost cells of a batch's files, and gives it an obstacle unless the user has said what becomes of them
/// all. Returns the count in words; empty if it has lost none.
std::string CountLostCells(const TablePlanner& planner, const Fields& declared, BatchRewrite& batch);

}  // namespace hivemend
