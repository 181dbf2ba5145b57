#pragma once

#include <memory>
#include <unordered_map>

#include "catalog/sql_session.h"
#include "model/table.h"

namespace hivemend {

/// Reads one table's storage descriptors: its own, then its partitions' in batches, a few queries for each batch.
/// Equal descriptors and column lists become one object, whatever their ids.
class SqlStorageReader {
 public:
  static constexpr std::int64_t kBatchSize = 2000;

  explicit SqlStorageReader(SqlSession& session) : session_(session) {}

  /// Fills in the table's location, `path` and storage, or its problem.
  Status ReadTableStorage(Table& table);
  /// Makes the table's own storage the one that equal partitions share.
  void Adopt(const Table& table);
  /// The next partitions by name; none when all have been read.
  Result<std::vector<Partition>> NextBatch(const Table& table);

 private:
  struct Descriptor {
    Partition partition;
    std::int64_t id = 0;
    std::int64_t column_list_id = 0;
    std::string spark_path;
    StorageDescriptor storage;
  };

  Descriptor DescriptorFrom(const SqlRow& row) const;
  std::string SelectDescriptors(std::string_view owner_columns, std::string_view owner_table) const;
  Status ReadDetails(std::vector<Descriptor>& descriptors, std::string_view owner_id, std::string_view owners,
                     std::initializer_list<SqlSession::Argument> arguments);
  Result<std::shared_ptr<const ColumnList>> ColumnsOf(std::int64_t id);
  Status Intern(Descriptor& descriptor);

  SqlSession& session_;
  std::string last_name_;
  std::int64_t last_list_id_ = 0;
  std::shared_ptr<const ColumnList> last_list_;
  std::unordered_map<std::uint64_t, std::shared_ptr<const ColumnList>> lists_;
  std::unordered_map<std::uint64_t, std::shared_ptr<const StorageDescriptor>> storages_;
};

/// A row of name, type, comment and index.
ColumnRecord ColumnRecordFrom(const SqlRow& row);

}  // namespace hivemend
