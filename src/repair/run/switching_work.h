#pragma once

#include "repair/run/table_work.h"

namespace hivemend {

// A switch without a pause. A query gets each partition's location from one read of the metastore, and either directory
// holds all of that partition's rows.

/// The one that the run has begun, or else the one that the flags ask for.
Result<Cutover> ChooseCutover(RunContext& context, const PlannedTable& table, const TableWork& work);

/// See ShapeRewrite.
Status ShapeSwitch(RunContext& context, const PlannedTable& table, TableWork& work);

/// Refuses an undo that would hide later rows, or point to old files that are gone. Unless the table is offline, the
/// copies stay for `purge`, since queries may be reading them.
Status ShapeUndoOfSwitch(RunContext& context, const PlannedTable& table, const JournalEntries& applied,
                         TableWork& work);

}  // namespace hivemend
