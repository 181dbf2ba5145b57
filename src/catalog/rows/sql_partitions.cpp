#include "catalog/rows/sql_edit.h"
#include "catalog/rows/sql_ids.h"
#include "model/partition_name.h"
#include "types/datetime.h"

namespace hivemend {
namespace {

Status RefuseSkewed(const Json& record) {
  if (record["SKEWED_COL_NAMES"].Items().empty()) return {};
  return Unsupported("the partitions of a skewed table are added and dropped only through Thrift");
}

/// A new partition is stored as its table is, unless it names a serde of its own.
Json RecordFromTable(const Json& table, const Transition& change) {
  Json record = Json::Object();
  for (const auto& [name, rows] : table.Members()) {
    Rows copied = RowsFromJson(rows);
    if (name == "SDS") copied.at(0)["LOCATION"] = Lookup(change.to, state::kLocation);
    if (name == "SDS" && change.to.contains(state::kSerde))
      copied[0]["INPUT_FORMAT"] = Lookup(change.to, state::kInputFormat);
    if (name == "SERDES" && change.to.contains(state::kSerde)) copied.at(0)["SLIB"] = change.to.at(state::kSerde);
    record.Set(name, ToJson(copied));
  }
  Rows values;
  for (const PartitionValue& part : ParsePartitionName(change.item))
    values.push_back({{"PART_KEY_VAL", part.value}, {"INTEGER_IDX", std::to_string(values.size())}});
  const Row partition{{"PART_NAME", change.item}, {"CREATE_TIME", std::to_string(Now())}, {"LAST_ACCESS_TIME", "0"}};
  return record.Set("PARTITIONS", ToJson(Rows{partition})).Set("PARTITION_KEY_VALS", ToJson(values));
}

}  // namespace

Status InsertPartitions(SqlEdit& edit, const std::string& table, std::span<ItemEdit> items) {
  if (items.empty()) return {};
  HM_ASSIGN(const StoredItem whole, edit.states.ReadTable(table, {.whole = true}));
  HM_ASSIGN(const Json of_table, Json::Parse(Lookup(whole.state, state::kRecord)));
  std::vector<Json> records;
  std::map<std::string, Rows> rows;
  for (ItemEdit& item : items) {
    State& to = item.change.to;
    Json& record = records.emplace_back(Json::Parse(Lookup(to, state::kRecord)).value_or(Json()));
    if (!record.IsObject()) record = RecordFromTable(of_table, item.change);
    if (!to.contains(state::kRecord)) to[state::kDdlTime] = std::to_string(Now());
    if (!to.contains(state::kRecord) && !to.contains(state::kSerde)) {
      for (const auto& [key, value] : FieldsUnder(whole.state, state::kSerdeParameter))
        to[state::kSerdeParameter + key] = value;
      to[state::kColumns] = Lookup(whole.state, state::kColumns);
    }
    HM_TRY(RefuseSkewed(record));
    for (const char* name : {"SERDES", "SDS", "PARTITIONS"}) {
      if (record[name].Items().size() != 1)
        return Invalid("the record of {} lacks its row of {}", item.change.item, name);
      rows[name].push_back(RowsFromJson(record[name])[0]);
    }
  }
  for (auto& [name, numbered] : rows) HM_TRY(AssignIds(edit.rows, name, numbered, edit.is_snapshot));
  for (std::size_t i = 0; i < items.size(); ++i) {
    StoredItem& stored = items[i].stored = {.id = rows["PARTITIONS"][i]["PART_ID"],
                                            .descriptor_id = rows["SDS"][i]["SD_ID"],
                                            .serde_id = rows["SERDES"][i]["SERDE_ID"]};
    rows["SDS"][i]["SERDE_ID"] = stored.serde_id;
    rows["PARTITIONS"][i].insert({{"SD_ID", stored.descriptor_id}, {"TBL_ID", edit.table.id}, {"WRITE_ID", "0"}});
    for (Row& value : RowsFromJson(records[i]["PARTITION_KEY_VALS"]))
      rows["PARTITION_KEY_VALS"].emplace_back(std::move(value))["PART_ID"] = stored.id;
    for (const char* part : kDescriptorParts) {
      for (Row& row : RowsFromJson(records[i][part]))
        rows[part].emplace_back(std::move(row))["SD_ID"] = stored.descriptor_id;
    }
  }
  for (const char* name : {"SERDES", "SDS", "PARTITIONS", "PARTITION_KEY_VALS"})
    HM_TRY(edit.rows.Insert(name, rows[name]));
  for (const char* part : kDescriptorParts) HM_TRY(edit.rows.Insert(part, rows[part]));
  return {};
}

Status DeletePartitions(SqlEdit& edit, std::span<const ItemEdit> items) {
  RowTest partitions{"PART_ID"};
  for (const ItemEdit& item : items) partitions.values.push_back(item.stored.id);
  // No foreign key cascades, so children go first.
  for (const char* table :
       {"PART_COL_STATS", "PART_COL_PRIVS", "PART_PRIVS", "PARTITION_PARAMS", "PARTITION_KEY_VALS", "PARTITIONS"})
    HM_TRY(edit.rows.Delete(table, {partitions}));
  return DeleteDescriptors(edit, items);
}

Status DeleteDescriptors(SqlEdit& edit, std::span<const ItemEdit> items) {
  RowTest descriptors{"SD_ID"};
  RowTest serdes{"SERDE_ID"};
  for (const ItemEdit& item : items) {
    descriptors.values.push_back(item.stored.descriptor_id);
    serdes.values.push_back(item.stored.serde_id);
    if (!item.stored.list_id.empty()) edit.released_lists.push_back(item.stored.list_id);
  }
  HM_ASSIGN(const Rows skewed, edit.rows.Select("SKEWED_COL_NAMES", {descriptors}));
  HM_TRY(RefuseSkewed(Json::Object{{"SKEWED_COL_NAMES", ToJson(skewed)}}));
  for (const char* part : kDescriptorParts) HM_TRY(edit.rows.Delete(part, {descriptors}));
  HM_TRY(edit.rows.Delete("SDS", {descriptors}));
  HM_TRY(edit.rows.Delete("SERDE_PARAMS", {serdes}));
  return edit.rows.Delete("SERDES", {serdes});
}

}  // namespace hivemend
