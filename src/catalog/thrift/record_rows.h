#pragma once

#include <map>
#include <unordered_map>

#include "catalog/copy/copy_tables.h"
#include "catalog/thrift/metastore_api.h"

namespace hivemend {

/// Turns the objects that Thrift gives into the rows that the metastore's database would hold, with ids of its own.
/// For one thread at a time. The first failure is kept for Finish.
class RecordRows {
 public:
  explicit RecordRows(CopyTables& tables) : tables_(tables) {}

  Status Begin(const std::string& version);
  std::int64_t AddDatabase(const DatabaseName& name, const Record& database);
  /// An unset record adds only the name, as with AddPartition.
  std::int64_t AddTable(std::int64_t database_id, const std::string& name, const Record& table);
  std::int64_t AddPartition(std::int64_t table_id, const std::string& name, const Record& partition);
  /// `owner_id` is the table's or the partition's.
  void AddStatistics(bool of_partition, std::int64_t owner_id, const Record& statistics);
  /// A text that may name a place, and that no other row holds.
  void AddText(const std::string& what, const std::string& text);
  /// After its database.
  void AddFunction(const Record& function);
  void AddEvent(const Record& event);
  Status Finish();

 private:
  /// A number, text, or NULL.
  struct Value {
    Value() = default;
    Value(std::int64_t number) : kind(Cell::Kind::kNumber), owned(std::to_string(number)) {}
    Value(std::string text) : kind(Cell::Kind::kText), owned(std::move(text)) {}
    Value(const Record& record);

    Cell::Kind kind = Cell::Kind::kNull;
    std::string owned;
    const std::string* borrowed = nullptr;
  };

  void Insert(std::string_view table, std::initializer_list<Value> values);
  void AddParameters(std::string_view table, std::int64_t owner_id, const Record& parameters);
  void AddColumns(std::string_view table, std::int64_t owner_id, const Record& columns);
  std::int64_t AddColumnList(const Record& columns);
  Value AddStorage(const Record& storage);

  CopyTables& tables_;
  std::map<std::string_view, RowInserter> inserters_;
  std::unordered_map<std::uint64_t, std::int64_t> column_lists_;  ///< By hash: partitions mostly share one.
  std::map<std::string, std::int64_t> database_ids_;              ///< By qualified name.
  std::int64_t last_id_ = 0;
  Status status_;
};

}  // namespace hivemend
