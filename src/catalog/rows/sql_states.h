#pragma once

#include <unordered_map>

#include "catalog/catalog_writer.h"
#include "catalog/rows/row_store.h"

namespace hivemend {

/// A table or partition as its rows have it. The ids are empty where it has no such row.
struct StoredItem {
  State state;
  std::string id;
  std::string descriptor_id;
  std::string list_id;
  std::string serde_id;
  std::string path_key = "path";  ///< In the letter case that it has.
  Parameters skewed_lists;        ///< The STRING_LIST_ID of each such field.
};

/// The tables that hold the same things for a table and for a partition.
struct OwnerTables {
  std::string key;
  std::string parameters;
  std::string statistics;
  std::map<std::string, std::string> grants;  ///< Each with its key.

  static const OwnerTables& Of(std::string_view item);
};

/// Those that hang on a storage descriptor by SD_ID.
inline constexpr std::array kDescriptorParts{"SD_PARAMS", "BUCKETING_COLS", "SORT_COLS"};

/// Puts states together from rows.
class SqlStates {
 public:
  explicit SqlStates(RowStore rows) : rows_(std::move(rows)) {}

  RowStore& rows() { return rows_; }
  Result<Strings> TableNames();
  Result<std::map<std::string, State>> Databases();

  /// Empty if there is none.
  Result<Row> DatabaseRow(const std::string& name);

  Result<StoredItem> ReadTable(const std::string& table, const Extent& extent);
  Result<std::vector<StoredItem>> ReadPartitions(const StoredItem& table, const Strings& names, const Extent& extent);
  Result<Strings> PartitionNames(const StoredItem& table);
  /// The field `columns` of each list, by CD_ID.
  Result<Parameters> ColumnLists(const Strings& ids);

 private:
  using Items = std::vector<StoredItem*>;

  Result<Row> TableRow(const std::string& table);
  Result<Rows> PartitionRows(const StoredItem& table, const Strings& stored_names);
  Status LoadTableIds(const std::string& database);
  Status Complete(const Items& items, const OwnerTables& owner, const Extent& extent);
  Status AddStatistics(const Items& items, const OwnerTables& owner, const Extent& extent);
  Status AddSkewed(const Items& items);
  Status AddWhole(const Items& items, const OwnerTables& owner);

  RowStore rows_;
  Parameters table_ids_;                                        ///< "TBL_ID DB_ID", by full name.
  std::unordered_map<std::string, std::string> partition_ids_;  ///< As last listed, by stored name.
};

}  // namespace hivemend
