#pragma once

#include "repair/plan/table_planner.h"

namespace hivemend {

/// Of a table in which the metastore shows no hindrance. If it can go, the planner gets its steps and its migration.
MigrationVerdict PlanMigration(TablePlanner& planner);

}  // namespace hivemend
