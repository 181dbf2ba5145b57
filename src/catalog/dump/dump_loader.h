#pragma once

#include <cstdint>
#include <optional>

#include "base/byte_stream.h"
#include "host/sqlite.h"

namespace hivemend {

struct LoadedDump {
  SqliteDatabase database;  ///< Under the metastore's own table names.
  std::optional<std::int64_t> made_at;
};

/// Streams a dump of MySQL, MariaDB or PostgreSQL, gzipped or not, into a temporary database. A dump that is cut off
/// or incomplete is refused: half a metastore would make live data look orphaned.
Result<LoadedDump> LoadDump(ByteSource source);
/// The same for an export with a .sql or .sql.gz file for each table.
Result<LoadedDump> LoadDumpDirectory(const std::string& directory);

}  // namespace hivemend
