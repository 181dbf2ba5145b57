#pragma once

#include "catalog/sql_session.h"
#include "model/table.h"
#include "model/timeline.h"

namespace hivemend {

/// `is_read` tests the row `t` of TBLS.
Result<CatalogHistory> ReadHistory(SqlSession& session, const std::string& is_read, const Strings& in_detail);
Result<std::vector<PartitionDrop>> ReadPartitionDrops(SqlSession& session, const Table& table);

}  // namespace hivemend
