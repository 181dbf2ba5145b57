#pragma once

#include <cstdint>
#include <optional>

#include "base/byte_stream.h"
#include "base/sqlite.h"

namespace hivemend {

/// Streams a MySQL or MariaDB dump, gzipped or not, into an empty SQLite database under the metastore's own table
/// names. Returns when the dump says that it was made. A dump that is cut off or incomplete is refused: half a
/// metastore would make live data look orphaned.
Result<std::optional<std::int64_t>> LoadDump(ByteSource source, SqliteDatabase& database);

}  // namespace hivemend
