#pragma once

#include <functional>
#include <set>

#include "engines/bind.h"
#include "engines/profile.h"
#include "model/answer.h"
#include "model/partition_filter.h"
#include "scan/warehouse.h"

namespace hivemend {

/// The part of a table that stands for all of it.
struct ReadSample {
  static constexpr std::size_t kFirstFiles = 16;  ///< Of each partition.
  static constexpr std::size_t kFirstRows = 1000;

  std::set<std::string> partitions;
  std::set<std::string> files;        ///< By location; they are read even if they are not among the first.
  std::set<std::string> whole_files;  ///< The same, to their last rows.
};

struct ReadOptions {
  PartitionFilter filter;
  std::size_t limit = 0;  ///< 0 for all rows. Every file's footer is still looked at, since any can fail the query.
  Strings columns;        ///< In place of `*`.
  std::optional<std::pair<std::string, std::string>> equality;  ///< A column, and the value that WHERE wants of it.
  const ReadSample* sample = nullptr;                           ///< Null to read everything.
  /// Gets each row, with its file's location, in place of the answer.
  std::function<void(const std::string&, const Binding&, const Fields&, const Values&)> take_row;
};

/// The rows that `SELECT *` returns in an engine, from the model alone. It fails only when the metastore or the
/// files cannot be reached.
Result<Answer> ReadAsEngine(const Warehouse& warehouse, const Table& table, const EngineProfile& engine,
                            const ReadOptions& options);

}  // namespace hivemend
