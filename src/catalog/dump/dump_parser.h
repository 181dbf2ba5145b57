#pragma once

#include <optional>

#include "base/byte_stream.h"
#include "catalog/copy/copy_tables.h"
#include "catalog/dump/dump_marks.h"

namespace hivemend {

/// Hands the metastore's tables and rows in one file of SQL to `tables`. Gives what it says of itself.
Result<DumpMarks> ParseDump(ByteSource utf8, CopyTables& tables);

}  // namespace hivemend
