#include "base/batches.h"
#include "catalog/rows/sql_edit.h"
#include "catalog/rows/sql_ids.h"

namespace hivemend {
namespace {

constexpr std::size_t kIdsToAStatement = 5000;

Status RenameTable(SqlEdit& edit, const ItemEdit& table) {
  const auto [database, name] = SplitTableName(table.change.to.at(state::kName));
  HM_ASSIGN(const Row home, edit.states.DatabaseRow(database));
  if (home.empty()) return Invalid("there is no database {}", database);
  const RowTests own{{"TBL_ID", {table.stored.id}}};
  HM_TRY(edit.rows.Update("TBLS", own, {{"TBL_NAME", name}, {"DB_ID", home.at("DB_ID")}}));
  // A server finds statistics by these names, also to drop them with their table.
  const Row names{{"DB_NAME", home.at("NAME")}, {"TABLE_NAME", name}};
  HM_TRY(edit.rows.Update("TAB_COL_STATS", own, names));
  HM_ASSIGN(const Strings partitions, edit.rows.Distinct("PARTITIONS", own, "PART_ID"));
  for (const Strings& batch : InBatchesOf(partitions, kIdsToAStatement))
    HM_TRY(edit.rows.Update("PART_COL_STATS", {{"PART_ID", batch}}, names));
  return {};
}

/// The rows that go and come, gathered over a batch so that each table takes few statements.
class RowChanges {
 public:
  explicit RowChanges(SqlEdit& edit) : edit_(edit) {}

  Status Add(const ItemEdit& item, const std::string& field) {
    const OwnerTables& owner = OwnerTables::Of(item.change.item);
    const std::optional<std::string_view> value = FieldOf(item.change.to, field);
    const std::string name = field.substr(field.find(':') + 1);
    if (field.starts_with(state::kParameter)) {
      SetParameter({owner.parameters, owner.key, "PARAM_KEY", name}, item.stored.id, value);
    } else if (field.starts_with(state::kSerdeParameter)) {
      SetParameter({"SERDE_PARAMS", "SERDE_ID", "PARAM_KEY", field == state::kPath ? item.stored.path_key : name},
                   item.stored.serde_id, value);
    } else if (field.starts_with(state::kStatistics)) {
      for (const Row& old : RowsFromJson(Stored(FieldOf(item.change.from, field))))
        gone_[{owner.statistics, owner.key, "COLUMN_NAME", std::string(Lookup(old, "COLUMN_NAME"))}].push_back(
            item.stored.id);
      AddNumbered(owner.statistics, Stored(value), owner.key, item.stored.id);
    } else if (field == state::kGrants && !item.change.from.contains(field)) {
      for (const auto& [table, key] : owner.grants) AddNumbered(table, Stored(value)[table], owner.key, item.stored.id);
    } else if (field == state::kLocation && !item.change.from.empty()) {
      return edit_.rows.Update("SDS", {{"SD_ID", {item.stored.descriptor_id}}},
                               {{"LOCATION", item.change.to.at(field)}});
    } else if ((field == state::kInputFormat || field == state::kOutputFormat) && !item.change.from.empty() && value) {
      return edit_.rows.Update("SDS", {{"SD_ID", {item.stored.descriptor_id}}}, {{Upper(field), std::string(*value)}});
    } else if (field == state::kType && !item.change.from.empty()) {
      return edit_.rows.Update("TBLS", {{"TBL_ID", {item.stored.id}}}, {{"TBL_TYPE", item.change.to.at(field)}});
    } else if (field == state::kSerde && !item.change.from.empty()) {
      return edit_.rows.Update("SERDES", {{"SERDE_ID", {item.stored.serde_id}}}, {{"SLIB", item.change.to.at(field)}});
    } else if (field.starts_with(state::kSkewed) && item.stored.skewed_lists.contains(field)) {
      return edit_.rows.Update(
          "SKEWED_COL_VALUE_LOC_MAP",
          {{"SD_ID", {item.stored.descriptor_id}}, {"STRING_LIST_ID_KID", {item.stored.skewed_lists.at(field)}}},
          {{"LOCATION", std::string(value.value_or(""))}});
    } else if (field == state::kName) {
      return RenameTable(edit_, item);
    } else if (field == state::kKeys) {
      for (const ColumnRecord& key : ColumnsIn(value.value_or("")))
        HM_TRY(edit_.rows.Update("PARTITION_KEYS", {{"TBL_ID", {item.stored.id}}, {"PKEY_NAME", {key.name}}},
                                 {{"INTEGER_IDX", std::to_string(key.index)}}));
    }
    return {};
  }

  Status Write() {
    for (const auto& [place, ids] : gone_)
      HM_TRY(edit_.rows.Delete(place.table, {{place.key, ids}, {place.name_column, {place.name}}}));
    for (const auto& [table, rows] : parameters_) HM_TRY(edit_.rows.Insert(table, rows));
    for (auto& [table, rows] : numbered_) {
      HM_TRY(AssignIds(edit_.rows, table, rows, edit_.is_snapshot));
      HM_TRY(edit_.rows.Insert(table, rows));
    }
    return {};
  }

 private:
  struct NamedRows {
    std::string table;
    std::string key;
    std::string name_column;
    std::string name;

    auto operator<=>(const NamedRows&) const = default;
  };

  /// Null for what Thrift stored, which a rehearsal of its undo does without.
  static Json Stored(std::optional<std::string_view> value) { return Json::Parse(value.value_or("")).value_or(Json()); }

  void SetParameter(const NamedRows& place, const std::string& id, std::optional<std::string_view> value) {
    gone_[place].push_back(id);
    if (value)
      parameters_[place.table].push_back(
          {{place.key, id}, {"PARAM_KEY", place.name}, {"PARAM_VALUE", std::string(*value)}});
  }

  void AddNumbered(const std::string& table, const Json& rows, const std::string& key, const std::string& id) {
    for (Row& row : RowsFromJson(rows)) numbered_[table].emplace_back(std::move(row))[key] = id;
  }

  SqlEdit& edit_;
  std::map<NamedRows, Strings> gone_;
  std::map<std::string, Rows> parameters_;
  std::map<std::string, Rows> numbered_;
};

}  // namespace

Status WriteFields(SqlEdit& edit, std::span<const ItemEdit> items) {
  HM_TRY(RepointColumns(edit, items));
  RowChanges changes(edit);
  for (const ItemEdit& item : items) {
    for (const std::string& field : item.change.Changed()) HM_TRY(changes.Add(item, field));
  }
  return changes.Write();
}

}  // namespace hivemend
