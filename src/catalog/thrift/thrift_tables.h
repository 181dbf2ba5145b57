#pragma once

#include <array>
#include <mutex>

#include "base/workers.h"
#include "catalog/copy/copy_gaps.h"
#include "catalog/copy/copy_scope.h"
#include "catalog/thrift/record_rows.h"

namespace hivemend {

/// A copy through Thrift while it is being made.
struct ThriftCopy {
  const MetastoreApi& api;
  const CopyScope& scope;
  std::size_t batch_size;
  Workers workers;
  std::mutex mutex;  ///< Guards the two below.
  RecordRows rows;
  CopyGaps gaps;
};

/// What is kept of a table to fetch its partitions and statistics by.
struct CopiedTable {
  DatabaseName database;
  TableName name;
  std::string name_on_the_wire;
  Fields keys;
  std::string columns;  ///< A name on each line, which is compact: there may be a million tables.

  static CopiedTable From(const DatabaseName& database, std::int64_t id, const Record& table);
};

/// Copies a table's partitions and column statistics, or notes why it could not.
void CopyTableDetails(ThriftCopy& copy, const CopiedTable& table);
/// Gives the ids of the partitions, by name.
Result<std::map<std::string, std::int64_t>> CopyPartitionsNamed(ThriftCopy& copy, const CopiedTable& table,
                                                                const Strings& names);

void InBatches(ThriftCopy& copy, const Strings& names, const std::function<void(const Strings&)>& take);
std::array<Strings, 2> Halves(const Strings& names);

}  // namespace hivemend
