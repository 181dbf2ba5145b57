#pragma once

#include "repair/run/table_work.h"

namespace hivemend {

// A plan names the partitions of a rewrite, and each attempt finds their files. So one that is resumed takes in what
// was written meanwhile, while an attempt itself switches only what it has seen from its start.

/// Gives the tasks of a table that has a rewrite their items, and what must hold before the cut-over.
Status ShapeRewrite(RunContext& context, const PlannedTable& table, TableWork& work);

/// The partitions that hold files which came after the run. Fails if something else has come to point into the
/// quarantine.
Result<Strings> WrittenSinceRewrite(RunContext& context, const PlannedTable& table, const JournalEntries& applied);

}  // namespace hivemend
