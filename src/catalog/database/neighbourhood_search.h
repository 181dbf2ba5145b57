#pragma once

#include "catalog/copy/focus.h"
#include "catalog/database/server_tables.h"

namespace hivemend {

/// The FROM and WHERE of the partitions `p`, with descriptors `s`, that are not spelt as below their tables. It takes
/// the FindFunction.
inline constexpr std::string_view kOutsidePartitions =
    "FROM [PARTITIONS] p JOIN [SDS] s ON s.SD_ID = p.SD_ID JOIN [TBLS] t ON t.TBL_ID = p.TBL_ID LEFT JOIN [SDS] r ON "
    "r.SD_ID = t.SD_ID "
    "WHERE (r.LOCATION IS NULL OR {0}(s.LOCATION, CONCAT(r.LOCATION, '/')) <> 1 OR {0}(s.LOCATION, '/../') > 0)";

/// Finding other tables' stray partitions makes a server read them all, which a command on one table should not cost.
Result<bool> HasTooManyPartitions(DatabaseConnection& connection, const ServerTables& server);

/// Nothing where the neighbours are so many, or the names so odd, that reading every table is the better way.
Result<std::optional<Neighbourhood>> SearchNeighbourhood(DatabaseConnection& connection, const ServerTables& server,
                                                         const Focus& focus);

/// With these indexes a search of a snapshot takes no longer for more tables. SQLite keeps them true through any write.
Status IndexForSearch(SqliteDatabase& snapshot);
bool IsIndexedForSearch(const SqliteDatabase& snapshot);

}  // namespace hivemend
