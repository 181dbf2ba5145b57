#pragma once

#include "model/overview.h"
#include "repair/plan/table_planner.h"

namespace hivemend {

/// What `plan repair` of one table would make of these findings, by their ids. A small table is really planned. Of a
/// large one it takes a few partitions and files, so that a check stays quick.
std::map<std::string, RepairOutlook> OutlookOf(const PlanContext& context, const TableOutline& outline,
                                               const TableSummary& table, const std::vector<const Finding*>& findings);

}  // namespace hivemend
