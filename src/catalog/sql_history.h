#pragma once

#include "catalog/sql_session.h"
#include "model/table.h"
#include "model/timeline.h"

namespace hivemend {

Result<CatalogHistory> ReadHistory(SqlSession& session, const Strings& in_detail);
Result<std::vector<PartitionDrop>> ReadPartitionDrops(SqlSession& session, const Table& table);

}  // namespace hivemend
