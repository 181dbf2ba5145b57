#include "catalog/rows/sql_states.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "catalog/metastore_schema.h"
#include "model/latin1_column.h"

namespace hivemend {
namespace {

using Items = std::vector<StoredItem*>;
using IdOf = std::string StoredItem::*;

std::string TextIn(const Row& row, std::string_view column) { return std::string(Lookup(row, column)); }
std::int64_t IndexIn(const Row& row) { return ParseInteger(Lookup(row, "INTEGER_IDX")).value_or(0); }

std::string DatabaseIn(const Row& row) {
  return QualifiedDatabase(Lookup(row, "CTLG_NAME"), FromLatin1Column(Lookup(row, "NAME")));
}

/// Equal indexes go by name, as they do for a check.
std::string ListIn(Rows rows, const char* name, const char* type, const char* comment) {
  std::ranges::sort(rows, {}, [&](const Row& row) { return std::pair(IndexIn(row), Lookup(row, name)); });
  Json::Array columns;
  for (const Row& row : rows)
    columns.push_back(
        ColumnJson(Lookup(row, name), Lookup(row, type), FieldOf(row, comment), IndexIn(row), columns.size()));
  return Json(std::move(columns)).Dump();
}

Strings IdsOf(const Items& items, IdOf id) {
  Strings ids;
  for (const StoredItem* item : items) {
    if (!(item->*id).empty()) ids.push_back(item->*id);
  }
  SortUnique(ids);
  return ids;
}

/// Hands each row to the items whose id is in its `key`.
Status Distribute(const Result<Rows>& rows, const std::string& key, const Items& items, IdOf id,
                  const std::function<void(StoredItem&, const Row&)>& take) {
  if (!rows) return std::unexpected(rows.error());
  std::unordered_multimap<std::string_view, StoredItem*> by_id;
  for (StoredItem* item : items) by_id.emplace(item->*id, item);
  for (const Row& row : *rows) {
    for (auto [at, end] = by_id.equal_range(Lookup(row, key)); at != end; ++at) take(*at->second, row);
  }
  return {};
}

/// In an order that does not depend on ids.
Json WithoutIds(Rows rows) {
  for (Row& row : rows) std::erase_if(row, [](const auto& cell) { return cell.first.ends_with("_ID"); });
  std::ranges::sort(rows);
  return ToJson(rows);
}

}  // namespace

const OwnerTables& OwnerTables::Of(std::string_view item) {
  static const OwnerTables table{"TBL_ID",
                                 "TABLE_PARAMS",
                                 "TAB_COL_STATS",
                                 {{"TBL_PRIVS", "TBL_GRANT_ID"}, {"TBL_COL_PRIVS", "TBL_COLUMN_GRANT_ID"}}};
  static const OwnerTables partition{"PART_ID",
                                     "PARTITION_PARAMS",
                                     "PART_COL_STATS",
                                     {{"PART_PRIVS", "PART_GRANT_ID"}, {"PART_COL_PRIVS", "PART_COLUMN_GRANT_ID"}}};
  return item.empty() ? table : partition;
}

Status SqlStates::LoadTableIds(const std::string& database) {
  HM_ASSIGN(const Rows databases, rows_.Select("DBS", {}, {"DB_ID", "NAME", "CTLG_NAME"}));
  for (const Row& each : databases) {
    const std::string name = DatabaseIn(each);
    if (!database.empty() && name != database) continue;
    HM_ASSIGN(const Rows tables,
              rows_.Select("TBLS", {{"DB_ID", {TextIn(each, "DB_ID")}}}, {"TBL_ID", "TBL_NAME", "DB_ID"}));
    for (const Row& table : tables)
      table_ids_[name + "." + FromLatin1Column(Lookup(table, "TBL_NAME"))] =
          TextIn(table, "TBL_ID") + " " + TextIn(table, "DB_ID");
  }
  return {};
}

Result<Strings> SqlStates::TableNames() {
  HM_TRY(LoadTableIds(""));
  Strings names;
  for (const auto& [name, id] : table_ids_) names.push_back(name);
  return names;
}

Result<std::map<std::string, State>> SqlStates::Databases() {
  HM_ASSIGN(const Rows rows, rows_.Select("DBS", {}));
  std::map<std::string, State> databases;
  for (const Row& row : rows) {
    State& state = databases[DatabaseIn(row)] = {{state::kExists, "true"},
                                                 {state::kLocation, TextIn(row, "DB_LOCATION_URI")},
                                                 {state::kManagedLocation, TextIn(row, "DB_MANAGED_LOCATION_URI")},
                                                 {"comment", TextIn(row, "DESC")},
                                                 {state::kOwner, TextIn(row, "OWNER_NAME")}};
    HM_ASSIGN(const Rows parameters, rows_.Select("DATABASE_PARAMS", {{"DB_ID", {TextIn(row, "DB_ID")}}}));
    for (const Row& each : parameters)
      state[state::kParameter + TextIn(each, "PARAM_KEY")] = TextIn(each, "PARAM_VALUE");
  }
  return databases;
}

Result<Row> SqlStates::DatabaseRow(const std::string& name) {
  HM_ASSIGN(const Rows rows, rows_.Select("DBS", {}, {"DB_ID", "NAME", "CTLG_NAME"}));
  const auto found = std::ranges::find(rows, name, DatabaseIn);
  return found == rows.end() ? Row() : *found;
}

// The name may have gone to another table since its id was noted.
Result<Row> SqlStates::TableRow(const std::string& table) {
  const auto [database, name] = SplitTableName(table);
  for (const bool fresh : {false, true}) {
    if (fresh) HM_TRY(LoadTableIds(database));
    const std::vector<std::string_view> ids = Split(Lookup(table_ids_, table), ' ');
    if (ids.size() != 2) continue;
    HM_ASSIGN(Rows rows, rows_.SelectLocked("TBLS", {{"TBL_ID", {std::string(ids[0])}}}));
    if (!rows.empty() && FromLatin1Column(Lookup(rows[0], "TBL_NAME")) == name && Lookup(rows[0], "DB_ID") == ids[1])
      return std::move(rows[0]);
    table_ids_.erase(table);
  }
  return Row();
}

Result<StoredItem> SqlStates::ReadTable(const std::string& table, const Extent& extent) {
  HM_ASSIGN(const Row row, TableRow(table));
  if (row.empty()) return StoredItem();
  StoredItem item{.id = TextIn(row, "TBL_ID"), .descriptor_id = TextIn(row, "SD_ID")};
  HM_ASSIGN(Rows keys, rows_.Select("PARTITION_KEYS", {{"TBL_ID", {item.id}}}));
  item.state = {{state::kCreated, std::string(FieldOf(row, "CREATE_TIME").value_or("0"))},
                {state::kType, TextIn(row, "TBL_TYPE")},
                {state::kOwner, TextIn(row, "OWNER")},
                {state::kKeys, ListIn(std::move(keys), "PKEY_NAME", "PKEY_TYPE", "PKEY_COMMENT")}};
  if (!Lookup(row, "VIEW_EXPANDED_TEXT").empty()) item.state[state::kViewText] = TextIn(row, "VIEW_EXPANDED_TEXT");
  HM_TRY(Complete({&item}, OwnerTables::Of(""), extent));
  return item;
}

Result<Strings> SqlStates::PartitionNames(const StoredItem& table) {
  if (table.id.empty()) return Strings();
  HM_ASSIGN(const Rows rows, rows_.Select("PARTITIONS", {{"TBL_ID", {table.id}}}, {"PART_ID", "PART_NAME"}));
  partition_ids_.clear();
  for (const Row& row : rows) partition_ids_.emplace(Lookup(row, "PART_NAME"), Lookup(row, "PART_ID"));
  return ValuesIn(rows, "PART_NAME");
}

// Given many names, MySQL scans and locks all of the table's partitions. So ids that were seen are tried first.
Result<Rows> SqlStates::PartitionRows(const StoredItem& table, const Strings& stored_names) {
  const Strings columns{"PART_ID", "PART_NAME", "SD_ID", "TBL_ID"};
  RowTest by_id{"PART_ID"};
  for (const std::string& name : stored_names) {
    if (const auto id = partition_ids_.find(name); id != partition_ids_.end()) by_id.values.push_back(id->second);
  }
  HM_ASSIGN(Rows rows, rows_.SelectLocked("PARTITIONS", {by_id}, columns));
  std::unordered_set<std::string_view> missing(stored_names.begin(), stored_names.end());
  std::erase_if(rows, [&](const Row& row) {
    return Lookup(row, "TBL_ID") != table.id || missing.erase(Lookup(row, "PART_NAME")) == 0;
  });
  HM_ASSIGN(
      const Rows rest,
      rows_.SelectLocked("PARTITIONS", {{"TBL_ID", {table.id}}, {"PART_NAME", Strings(missing.begin(), missing.end())}},
                         columns));
  rows.append_range(rest);
  return rows;
}

Result<std::vector<StoredItem>> SqlStates::ReadPartitions(const StoredItem& table, const Strings& names,
                                                          const Extent& extent) {
  std::vector<StoredItem> items(names.size());
  if (table.id.empty() || names.empty()) return items;
  std::unordered_map<std::string, StoredItem*> by_name;
  Strings stored_names;
  for (std::size_t i = 0; i < names.size(); ++i) {
    by_name.emplace(FromLatin1Column(names[i]), &items[i]);
    stored_names.append_range(rows_.SpellingsIn("PARTITIONS", "PART_NAME", FromLatin1Column(names[i])));
  }
  HM_ASSIGN(const Rows rows, PartitionRows(table, stored_names));
  Items found;
  for (const Row& row : rows) {
    const auto item = by_name.find(FromLatin1Column(Lookup(row, "PART_NAME")));
    if (item == by_name.end()) continue;  // A collation may ignore case.
    *found.emplace_back(item->second) = {.id = TextIn(row, "PART_ID"), .descriptor_id = TextIn(row, "SD_ID")};
  }
  HM_TRY(Complete(found, OwnerTables::Of(names[0]), extent));
  return items;
}

Result<Parameters> SqlStates::ColumnLists(const Strings& ids) {
  HM_ASSIGN(Rows columns, rows_.Select("COLUMNS_V2", {{"CD_ID", ids}}));
  std::map<std::string, Rows> by_list;
  for (Row& column : columns) by_list[TextIn(column, "CD_ID")].push_back(std::move(column));
  Parameters lists;
  for (auto& [id, rows] : by_list) lists[id] = ListIn(std::move(rows), "COLUMN_NAME", "TYPE_NAME", "COMMENT");
  return lists;
}

Status SqlStates::Complete(const Items& items, const OwnerTables& owner, const Extent& extent) {
  HM_TRY(Distribute(
      rows_.SelectLocked("SDS", {{"SD_ID", IdsOf(items, &StoredItem::descriptor_id)}},
                         {"SD_ID", "CD_ID", "SERDE_ID", "LOCATION", "INPUT_FORMAT", "OUTPUT_FORMAT", "NUM_BUCKETS"}),
      "SD_ID", items, &StoredItem::descriptor_id, [&](StoredItem& item, const Row& row) {
        item.list_id = Lookup(row, "CD_ID");
        item.serde_id = Lookup(row, "SERDE_ID");
        item.state[state::kLocation] = Lookup(row, "LOCATION");
        item.state[state::kInputFormat] = Lookup(row, "INPUT_FORMAT");
        item.state[state::kBuckets] = FieldOf(row, "NUM_BUCKETS").value_or("-1");
        if (extent.whole || extent.with_output_format) item.state[state::kOutputFormat] = Lookup(row, "OUTPUT_FORMAT");
      }));
  HM_ASSIGN(const Parameters lists, ColumnLists(IdsOf(items, &StoredItem::list_id)));
  for (StoredItem* item : items) {
    item->state[state::kExists] = "true";
    item->state[state::kColumns] = FieldOf(lists, item->list_id).value_or("[]");
  }
  const RowTests serdes{{"SERDE_ID", IdsOf(items, &StoredItem::serde_id)}};
  HM_TRY(Distribute(rows_.Select("SERDES", serdes, {"SERDE_ID", "SLIB"}), "SERDE_ID", items, &StoredItem::serde_id,
                    [](StoredItem& item, const Row& row) { item.state[state::kSerde] = Lookup(row, "SLIB"); }));
  HM_TRY(Distribute(rows_.Select("SERDE_PARAMS", serdes), "SERDE_ID", items, &StoredItem::serde_id,
                    [](StoredItem& item, const Row& row) {
                      const std::string field = SerdeField(Lookup(row, "PARAM_KEY"));
                      if (field == state::kPath) item.path_key = Lookup(row, "PARAM_KEY");
                      item.state[field] = Lookup(row, "PARAM_VALUE");
                    }));
  if (extent.with_skewed) HM_TRY(AddSkewed(items));
  if (extent.spares_parameters) return {};
  HM_TRY(Distribute(rows_.Select(owner.parameters, {{owner.key, IdsOf(items, &StoredItem::id)}}), owner.key, items,
                    &StoredItem::id, [](StoredItem& item, const Row& row) {
                      item.state[state::kParameter + TextIn(row, "PARAM_KEY")] = Lookup(row, "PARAM_VALUE");
                    }));
  HM_TRY(AddStatistics(items, owner, extent));
  return extent.whole ? AddWhole(items, owner) : Status();
}

Status SqlStates::AddStatistics(const Items& items, const OwnerTables& owner, const Extent& extent) {
  if (extent.statistics.empty() && !extent.whole) return {};
  RowTests tests{{owner.key, IdsOf(items, &StoredItem::id)}};
  const bool plain = std::ranges::all_of(extent.statistics,
                                         [](const std::string& name) { return std::ranges::all_of(name, IsAscii); });
  if (!extent.whole && plain) tests.push_back({"COLUMN_NAME", extent.statistics});
  // From Hive 4 a column has a row for each engine.
  std::map<std::pair<StoredItem*, std::string>, Rows> found;
  HM_TRY(Distribute(rows_.Select(owner.statistics, tests), owner.key, items, &StoredItem::id,
                    [&](StoredItem& item, const Row& row) {
                      const std::string column = FromLatin1Column(Lookup(row, "COLUMN_NAME"));
                      if (extent.whole || Contains(extent.statistics, column)) found[{&item, column}].push_back(row);
                    }));
  for (auto& [place, rows] : found)
    place.first->state[state::kStatistics + place.second] = WithoutIds(std::move(rows)).Dump();
  return {};
}

Status SqlStates::AddSkewed(const Items& items) {
  HM_ASSIGN(const Rows places,
            rows_.Select("SKEWED_COL_VALUE_LOC_MAP", {{"SD_ID", IdsOf(items, &StoredItem::descriptor_id)}}));
  HM_ASSIGN(Rows values,
            rows_.Select("SKEWED_STRING_LIST_VALUES", {{"STRING_LIST_ID", ValuesIn(places, "STRING_LIST_ID_KID")}}));
  std::ranges::sort(values, {}, IndexIn);
  std::map<std::string, Strings> lists;
  for (const Row& value : values) lists[TextIn(value, "STRING_LIST_ID")].push_back(TextIn(value, "STRING_LIST_VALUE"));
  return Distribute(places, "SD_ID", items, &StoredItem::descriptor_id, [&](StoredItem& item, const Row& row) {
    const std::string list = TextIn(row, "STRING_LIST_ID_KID");
    const std::string field = state::kSkewed + (lists[list].empty() ? list : Json(lists[list]).Dump());
    item.state[field] = Lookup(row, "LOCATION");
    item.skewed_lists[field] = list;
  });
}

Status SqlStates::AddWhole(const Items& items, const OwnerTables& owner) {
  std::map<std::pair<StoredItem*, std::string>, Json> fields;
  const auto gather = [&](const char* field, const std::string& table, const std::string& key, IdOf id) -> Status {
    std::map<StoredItem*, Rows> found;
    HM_TRY(Distribute(rows_.Select(table, {{key, IdsOf(items, id)}}), key, items, id,
                      [&](StoredItem& item, const Row& row) { found[&item].push_back(row); }));
    for (auto& [item, rows] : found) fields[{item, field}].Set(table, WithoutIds(std::move(rows)));
    return {};
  };
  for (const auto& [table, key] : owner.grants) HM_TRY(gather(state::kGrants, table, owner.key, &StoredItem::id));
  for (const char* table : {"SDS", "SKEWED_COL_NAMES"})
    HM_TRY(gather(state::kRecord, table, "SD_ID", &StoredItem::descriptor_id));
  for (const char* table : kDescriptorParts) HM_TRY(gather(state::kRecord, table, "SD_ID", &StoredItem::descriptor_id));
  HM_TRY(gather(state::kRecord, "SERDES", "SERDE_ID", &StoredItem::serde_id));
  if (owner.key == "PART_ID") {
    for (const char* table : {"PARTITIONS", "PARTITION_KEY_VALS"})
      HM_TRY(gather(state::kRecord, table, owner.key, &StoredItem::id));
  }
  for (const auto& [place, value] : fields) place.first->state[place.second] = value.Dump();
  return {};
}

}  // namespace hivemend
