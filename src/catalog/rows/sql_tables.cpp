#include "catalog/rows/sql_edit.h"
#include "catalog/rows/sql_ids.h"
#include "types/datetime.h"

namespace hivemend {
namespace {

Result<std::string> InsertNumbered(SqlEdit& edit, const std::string& table, const char* key, Row row) {
  Rows rows{std::move(row)};
  HM_TRY(AssignIds(edit.rows, table, rows, edit.is_snapshot));
  HM_TRY(edit.rows.Insert(table, rows));
  return rows[0].at(key);
}

Result<Row> OnlyRow(SqlEdit& edit, const std::string& table, const std::string& key, const std::string& id) {
  HM_ASSIGN(Rows rows, edit.rows.Select(table, {{key, {id}}}));
  if (rows.size() != 1) return Invalid("the table that it is made like lacks its row of {}", table);
  return std::move(rows[0]);
}

Status InsertDescriptor(SqlEdit& edit, const StoredItem& model, ItemEdit& item) {
  const State& to = item.change.to;
  const bool is_view = to.contains(state::kViewText);
  HM_ASSIGN(const Row serde, is_view ? Row() : OnlyRow(edit, "SERDES", "SERDE_ID", model.serde_id));
  HM_ASSIGN(item.stored.serde_id, InsertNumbered(edit, "SERDES", "SERDE_ID", serde));
  HM_ASSIGN(Row descriptor, OnlyRow(edit, "SDS", "SD_ID", model.descriptor_id));
  descriptor = Patched(std::move(descriptor), {"CD_ID", "LOCATION", "SERDE_ID", "IS_STOREDASSUBDIRECTORIES"},
                       {{"SERDE_ID", item.stored.serde_id}, {"IS_STOREDASSUBDIRECTORIES", "0"}});
  if (is_view) {
    descriptor["NUM_BUCKETS"] = "-1";
    descriptor["INPUT_FORMAT"] = kViewInputFormat;
    descriptor["OUTPUT_FORMAT"] = kViewOutputFormat;
  } else {
    descriptor["LOCATION"] = Lookup(to, state::kLocation);
  }
  HM_ASSIGN(item.stored.descriptor_id, InsertNumbered(edit, "SDS", "SD_ID", std::move(descriptor)));
  if (is_view) return {};
  for (const char* part : kDescriptorParts) {
    HM_ASSIGN(Rows rows, edit.rows.Select(part, {{"SD_ID", {model.descriptor_id}}}));
    for (Row& row : rows) row["SD_ID"] = item.stored.descriptor_id;
    HM_TRY(edit.rows.Insert(part, rows));
  }
  return {};
}

}  // namespace

Status InsertTable(SqlEdit& edit, const std::string& table, const std::string& like, ItemEdit& item) {
  State& to = item.change.to;
  HM_ASSIGN(const StoredItem model, edit.states.ReadTable(like, {}));
  if (model.id.empty()) return Invalid("{} is gone", like);
  HM_TRY(InsertDescriptor(edit, model, item));
  HM_ASSIGN(Row row, OnlyRow(edit, "TBLS", "TBL_ID", model.id));
  row["TBL_NAME"] = SplitTableName(table).second;
  row["TBL_TYPE"] = Lookup(to, state::kType);
  row["SD_ID"] = item.stored.descriptor_id;
  row["CREATE_TIME"] = to[state::kDdlTime] = std::to_string(Now());
  if (to.contains(state::kViewText)) row["VIEW_ORIGINAL_TEXT"] = row["VIEW_EXPANDED_TEXT"] = to.at(state::kViewText);
  HM_ASSIGN(item.stored.id, InsertNumbered(edit, "TBLS", "TBL_ID", std::move(row)));
  if (!to.contains(state::kKeys)) return {};
  HM_ASSIGN(Rows keys, edit.rows.Select("PARTITION_KEYS", {{"TBL_ID", {model.id}}}));
  for (Row& key : keys) key["TBL_ID"] = item.stored.id;
  return edit.rows.Insert("PARTITION_KEYS", keys);
}

Status DeleteTable(SqlEdit& edit, const ItemEdit& item) {
  const RowTests own{{"TBL_ID", {item.stored.id}}};
  HM_ASSIGN(const Strings partitions, edit.rows.Distinct("PARTITIONS", own, "TBL_ID"));
  if (!partitions.empty()) return Invalid("it has partitions that the run did not give it");
  for (const char* table : {"TAB_COL_STATS", "TBL_COL_PRIVS", "TBL_PRIVS", "TABLE_PARAMS", "PARTITION_KEYS", "TBLS"})
    HM_TRY(edit.rows.Delete(table, own));
  return DeleteDescriptors(edit, {&item, 1});
}

}  // namespace hivemend
