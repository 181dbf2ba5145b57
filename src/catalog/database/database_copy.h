#pragma once

#include "base/sqlite.h"
#include "catalog/copy/copy_scope.h"
#include "catalog/metastore_source.h"

namespace hivemend {

/// Copies a metastore from MySQL, MariaDB or PostgreSQL as it is at one moment, with one streamed query for each table.
Result<SqliteDatabase> CopyFromDatabase(const MetastoreSource& source, const Access& access, const CopyScope& scope);

}  // namespace hivemend
