#pragma once

#include "engines/profile.h"
#include "model/answer.h"
#include "model/partition_filter.h"
#include "scan/warehouse.h"

namespace hivemend {

struct ReadOptions {
  PartitionFilter filter;
  std::size_t limit = 0;  ///< 0 for all rows. Every file's footer is still looked at, since any can fail the query.
  Strings columns;        ///< In place of `*`.
  std::optional<std::pair<std::string, std::string>> equality;  ///< A column, and the value that WHERE wants of it.
};

/// The rows that `SELECT *` returns in an engine, from the model alone. It fails only when the metastore or the
/// files cannot be reached.
Result<Answer> ReadAsEngine(const Warehouse& warehouse, const Table& table, const EngineProfile& engine,
                            const ReadOptions& options);

}  // namespace hivemend
