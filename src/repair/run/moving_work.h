#pragma once

#include <algorithm>

#include "repair/run/table_work.h"

namespace hivemend {

// What `apply` and `undo` ask beyond the metastore's own state, of a table whose files move or whose name changes.

/// Adds to `work` what must hold before its last step.
Status PrepareMoves(RunContext& context, const PlannedTable& table, TableWork& work);

/// Refuses an undo that would take along, strand or hide what came later. `applied` are the run's own entries.
Status CheckMovesCanBeUndone(RunContext& context, const PlannedTable& table, const JournalEntries& applied,
                             const TableWork& work);

inline bool HasMoves(const JournalEntries& entries) {
  return std::ranges::contains(entries, &step_type::kMoveFiles, &JournalEntry::type);
}

}  // namespace hivemend
