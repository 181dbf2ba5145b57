#pragma once

#include "repair/plan/column_steps.h"

namespace hivemend {

/// Proposes the steps of the planner's rewrite, whose new files the draft holds already: copy, cut over, count, and
/// keep the old files as a table.
Status ProposeCutover(TablePlanner& planner, const ColumnChange& change);

/// The steps that give the table its columns, and these partitions too; all partitions, if the table's change.
Result<std::vector<PlanStep>> ColumnSteps(const TablePlanner& planner, const ColumnChange& change,
                                          const Strings& partitions);

/// The table's name with an ending, made free in its database and short enough for any metastore.
std::string NameBeside(const TablePlanner& planner, std::string_view ending);

}  // namespace hivemend
