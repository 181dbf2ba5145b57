#pragma once

#include "catalog/copy/copy_scope.h"
#include "catalog/metastore_source.h"
#include "host/sqlite.h"

namespace hivemend {

/// Copies a metastore through its Thrift API. A table that cannot be read is kept as a gap, and the copy goes on.
Result<SqliteDatabase> CopyFromThrift(const MetastoreSource& source, const Access& access, const CopyScope& scope);

}  // namespace hivemend
