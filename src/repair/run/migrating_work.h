#pragma once

#include "repair/run/table_work.h"

namespace hivemend {

/// Has the switch wait for sound metadata and unchanged files, and looks once more after it.
void ShapeMigration(RunContext& context, const PlannedTable& table, TableWork& work);

/// Refuses once Iceberg has written to the table, or another table uses its metadata.
Status CheckMigrationCanBeUndone(RunContext& context, const PlannedTable& table);

}  // namespace hivemend
