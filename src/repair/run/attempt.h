#pragma once

#include "repair/run/table_work.h"

namespace hivemend {

/// Works through the tables, each under its lock and between its hooks. One that is refused does not hold up the rest.
std::vector<TableResult> RunTables(RunContext& context, const std::vector<const PlannedTable*>& tables,
                                   const WorkFinder& find_work);
/// Makes the same checks and counts what would change. It takes no lock, runs no hook and writes nothing.
std::vector<TableResult> DryRunTables(RunContext& context, const std::vector<const PlannedTable*>& tables,
                                      const WorkFinder& find_work);

}  // namespace hivemend
