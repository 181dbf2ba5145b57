#pragma once

#include "repair/run/switched_places.h"

namespace hivemend {

/// What `purge` deletes after a switch without a pause: of each partition's two directories, the files of the one that
/// it does not use. Each suffix is a whole location. It fails if anything else may need them.
Result<Inventory> LeftBySwitch(const Resolver& resolver, const References& references, StateReader& catalog,
                               const PlannedTable& table, const JournalEntries& entries, bool is_undone);

}  // namespace hivemend
