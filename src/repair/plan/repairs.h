#pragma once

#include "repair/plan/table_planner.h"

namespace hivemend {

// Each is in the file of its name. It adds its steps if the table has its fault and the user wants it repaired, or says
// why it declines.

void RepairSparkPath(TablePlanner& planner);
void RepairLostDecimals(TablePlanner& planner);  ///< In rewrite.cpp.
void RepairColumnOrder(TablePlanner& planner);
void RepairStalePartitions(TablePlanner& planner);
void RepairSparkSchema(TablePlanner& planner);
void RepairColumnsProperty(TablePlanner& planner);
void RepairProperty(TablePlanner& planner);
void RepairByRewrite(TablePlanner& planner);
void RepairUnregistered(TablePlanner& planner);
void RepairMissing(TablePlanner& planner);
void RepairStatistics(TablePlanner& planner);
void RepairIcebergPointer(TablePlanner& planner);

/// Whether another metadata file may end it.
bool IsOfIcebergPointer(const Finding& finding);

/// Why a directory's name would make a partition that engines name otherwise, or cannot load; empty if it would not.
std::string PartitionNameProblem(const Fields& keys, const std::string& directory);

PlanStep RegisterStep(const Table& table, const Strings& names, const std::string& rule);

}  // namespace hivemend
