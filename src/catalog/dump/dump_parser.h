#pragma once

#include <optional>

#include "base/byte_stream.h"
#include "catalog/copy/copy_tables.h"

namespace hivemend {

/// Hands the metastore's tables and rows in one file of SQL to `tables`. Gives the time that it says it was made.
Result<std::optional<std::int64_t>> ParseDump(ByteSource utf8, CopyTables& tables);

}  // namespace hivemend
