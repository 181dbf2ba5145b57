#pragma once

#include "catalog/back_end.h"
#include "catalog/copy/copy_scope.h"
#include "catalog/metastore_source.h"
#include "host/sqlite.h"

namespace hivemend {

/// Copies a metastore from MySQL, MariaDB or PostgreSQL as it is at one moment, with one streamed query for each table.
Result<MetastoreCopy> CopyFromDatabase(const MetastoreSource& source, const Access& access, const CopyScope& scope);

}  // namespace hivemend
