#pragma once

#include <memory>

#include "catalog/catalog_reader.h"
#include "host/sqlite.h"

namespace hivemend {

/// A reader over a database that has the metastore's own tables.
Result<std::unique_ptr<CatalogReader>> MakeSqlCatalog(SqliteDatabase database, std::optional<std::int64_t> copied_at);

}  // namespace hivemend
