#pragma once

#include "repair/plan.h"
#include "scan/references.h"

namespace hivemend {

// What must hold of files before they move. A plan asks it, and `apply` and `undo` ask again.

/// The two sides of each move are provably distinct and unnested, on one store, which would make the move. No file of
/// theirs is still open.
Status CheckMovable(const Resolver& resolver, const std::vector<const PlanStep*>& steps);

/// Nothing else points to what the steps take, or to where they put it.
Status CheckOthersAreSpared(const References& references, const Resolver& resolver, const PlannedTable& table,
                            const std::vector<const PlanStep*>& steps);

/// Both of those for a rewrite of the files at these locations.
Status CheckRewriteIsSafe(const References& references, const Resolver& resolver, const PlannedTable& table,
                          const Strings& locations);

/// No reference that `counts` points into a place or names it, and none that `counts_above` keeps its data above it.
Status CheckNoneReaches(const References& references, const Resolver& resolver, const std::string& place,
                        const References::Test& counts, const References::Test& counts_above);

/// Nothing reaches a place in quarantine but its backup table, if it has one.
Status CheckPlaceIsUnused(const References& references, const Resolver& resolver, const std::string& place,
                          const std::string& backup_table = "");

/// So many copies fit at `place`, as far as the store tells. `example` is one of the files.
Status CheckRoomFor(const Resolver& resolver, const std::string& place, const Tally& tally, const std::string& example);

/// Nothing in the table's directories, hidden or not, is younger than so many seconds.
Status CheckQuiet(const Resolver& resolver, const PlannedTable& table, std::int64_t seconds);

/// Its error names the location.
Result<Inventory> InventoryAt(const Resolver& resolver, const std::string& location);

}  // namespace hivemend
