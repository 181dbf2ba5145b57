#pragma once

#include "catalog/catalog_reader.h"
#include "catalog/sql_session.h"

namespace hivemend {

/// Finds the rows that nothing uses, and those whose owner is gone. Only the database can show these.
Result<CatalogHealth> ReadHealth(SqlSession& session);

}  // namespace hivemend
