#pragma once

#include "catalog/copy/made_rows.h"
#include "catalog/glue/glue_objects.h"

namespace hivemend {

/// Turns the objects that Glue gives into rows.
class GlueRows : public MadeRows {
 public:
  using MadeRows::MadeRows;

  std::int64_t AddDatabase(const Json& database);

  /// Null adds only the name, as with AddPartition.
  std::int64_t AddTable(std::int64_t database_id, const std::string& name, const Json& table);
  std::int64_t AddPartition(std::int64_t table_id, const std::string& name, const Json& partition);

  /// Another name of a table, as a view of it.
  std::int64_t AddLink(std::int64_t database_id, const std::string& name, const std::string& query);

  /// `owner_id` is the table's or the partition's.
  void AddStatistics(bool of_partition, std::int64_t owner_id, const Json& statistics);

  void AddFunction(std::int64_t database_id, const Json& function);

  /// They must come oldest first.
  void AddAlteration(std::int64_t at, const std::string& table, const std::string& message);

 private:
  struct Value : MadeRows::Value {
    using MadeRows::Value::Value;
    Value(const Json& json);
  };

  void Insert(std::string_view table, std::initializer_list<Value> values) { InsertRow(table, values); }
  void AddParameters(std::string_view table, std::int64_t owner_id, const Json& parameters);
  void AddColumns(std::string_view table, std::int64_t owner_id, const Json& columns);
  std::int64_t AddStorage(const Json& storage);
};

}  // namespace hivemend
