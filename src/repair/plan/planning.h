#pragma once

#include "repair/plan/alteration.h"
#include "repair/plan/reordering.h"

namespace hivemend {

// Each adds tables, steps and what they decline to a plan that already says where and for which engines it is.

void PlanRepairs(const PlanContext& context, const std::vector<const TableOutline*>& tables, Plan& plan);
void PlanReorder(const PlanContext& context, const TableOutline& outline, const Table& table, const Reorder& order,
                 Plan& plan);
/// The tables that lose the most files come first.
void PlanCompactions(const PlanContext& context, const std::vector<const TableOutline*>& tables,
                     std::int64_t quiet_seconds, Plan& plan);
/// Gives the plan a verdict on each table but views and Iceberg's own.
void PlanMigrations(const PlanContext& context, const std::vector<const TableOutline*>& tables, Plan& plan);

/// These two fail on a table that does not exist.
Status PlanAlterations(const PlanContext& context, const std::vector<TableAlterations>& alterations, Plan& plan);
Status PlanRename(const PlanContext& context, const std::string& table, const std::string& new_name, Plan& plan);
/// A scan that a proof can rest on.
TableFacts ScanThoroughly(const ScanContext& context, const Table& table, const TableOutline& outline);

/// Has every repair look at the table, and gives the findings that stay and are not yet declined for later.
Findings PlanEachRepair(TablePlanner& planner);
/// Whether this is the reason why the finding stays.
bool AnswersFor(const Declined& declined, const Finding& finding);

/// Whether its rule has a planner, which may still decline.
bool HasRepair(const Finding& finding);

}  // namespace hivemend
