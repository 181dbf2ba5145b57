#include "catalog/rows/sql_ids.h"

namespace hivemend {

Status AssignIds(RowStore& store, const std::string& table, Rows& rows, bool is_snapshot) {
  static const std::map<std::string, std::pair<std::string, std::string>> sequences{
      {"CDS", {"CD_ID", "MColumnDescriptor"}},
      {"SDS", {"SD_ID", "MStorageDescriptor"}},
      {"SERDES", {"SERDE_ID", "MSerDeInfo"}},
      {"TBLS", {"TBL_ID", "MTable"}},
      {"PARTITIONS", {"PART_ID", "MPartition"}},
      {"TAB_COL_STATS", {"CS_ID", "MTableColumnStatistics"}},
      {"PART_COL_STATS", {"CS_ID", "MPartitionColumnStatistics"}},
      {"PART_PRIVS", {"PART_GRANT_ID", "MPartitionPrivilege"}},
      {"PART_COL_PRIVS", {"PART_COLUMN_GRANT_ID", "MPartitionColumnPrivilege"}}};
  if (rows.empty()) return {};
  if (!is_snapshot && !store.Has("SEQUENCE_TABLE"))
    return Invalid("this account cannot see SEQUENCE_TABLE, from which new ids must come");
  const auto& [key, model] = sequences.at(table);
  const std::string name = "org.apache.hadoop.hive.metastore.model." + model;
  const RowTests own{{"SEQUENCE_NAME", {name}}};
  HM_ASSIGN(const Rows sequence, store.SelectLocked("SEQUENCE_TABLE", own));
  // A hand edit may have run ahead of the sequence.
  HM_ASSIGN(const std::int64_t largest, store.Largest(table, key));
  const std::int64_t reserved = sequence.empty() ? 1 : ParseInteger(Lookup(sequence[0], "NEXT_VAL")).value_or(1);
  if (std::max(largest, reserved) >= INT64_MAX - std::ssize(rows)) return Invalid("{} has no ids left", table);
  std::int64_t next = std::max(largest + 1, reserved);
  for (Row& row : rows) row[key] = std::to_string(next++);
  if (sequence.empty())
    return store.Insert("SEQUENCE_TABLE", {{{"SEQUENCE_NAME", name}, {"NEXT_VAL", std::to_string(next)}}});
  return store.Update("SEQUENCE_TABLE", own, {{"NEXT_VAL", std::to_string(next)}});
}

}  // namespace hivemend
