#pragma once

#include <memory>

#include "catalog/catalog_reader.h"
#include "catalog/metastore_schema.h"
#include "host/sqlite.h"

namespace hivemend {

/// A reader over a database that has the metastore's own tables.
Result<std::unique_ptr<CatalogReader>> MakeSqlCatalog(SqliteDatabase database, std::optional<std::int64_t> copied_at,
                                                      std::optional<Neighbourhood> neighbourhood = {});

/// Such as "2.3.0".
Result<std::string> HiveVersionOf(const SqliteDatabase& database, const MetastoreSchema& schema);

}  // namespace hivemend
