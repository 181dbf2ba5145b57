#pragma once

#include "repair/run/table_work.h"

namespace hivemend {

/// Proves every new place again, before the first write and before each batch. Partitions that came after the plan are
/// included.
Result<TableWork> WorkToRelocate(RunContext& context, const PlannedTable& table);

/// Refuses an undo that would hide what has been written at the new places.
Status CheckRelocationCanBeUndone(RunContext& context, const PlannedTable& table, const JournalEntries& applied);

}  // namespace hivemend
