#pragma once

#include <map>
#include <unordered_map>

#include "catalog/copy/made_rows.h"
#include "catalog/thrift/metastore_api.h"

namespace hivemend {

/// Turns the objects that Thrift gives into rows.
class RecordRows : public MadeRows {
 public:
  using MadeRows::MadeRows;

  std::int64_t AddDatabase(const DatabaseName& name, const Record& database);
  /// An unset record adds only the name, as with AddPartition.
  std::int64_t AddTable(std::int64_t database_id, const std::string& name, const Record& table);
  std::int64_t AddPartition(std::int64_t table_id, const std::string& name, const Record& partition);
  /// `owner_id` is the table's or the partition's.
  void AddStatistics(bool of_partition, std::int64_t owner_id, const Record& statistics);

  /// After its database.
  void AddFunction(const Record& function);
  void AddEvent(const Record& event);

 private:
  struct Value : MadeRows::Value {
    using MadeRows::Value::Value;
    Value(const Record& record);
  };

  void Insert(std::string_view table, std::initializer_list<Value> values) { InsertRow(table, values); }
  void AddParameters(std::string_view table, std::int64_t owner_id, const Record& parameters);
  void AddColumns(std::string_view table, std::int64_t owner_id, const Record& columns);
  std::int64_t AddColumnList(const Record& columns);
  Value AddStorage(const Record& storage);

  std::map<std::string, std::int64_t> database_ids_;  ///< By qualified name.
};

}  // namespace hivemend
