#include <algorithm>

#include "catalog/rows/sql_edit.h"
#include "catalog/rows/sql_ids.h"

namespace hivemend {
namespace {

Result<std::string> ListFor(SqlEdit& edit, const std::string& columns) {
  if (columns == Lookup(edit.table.state, state::kColumns) && !edit.table.list_id.empty()) return edit.table.list_id;
  if (std::string id(Lookup(edit.known_lists, columns)); !id.empty()) {
    HM_ASSIGN(const Parameters lists, edit.states.ColumnLists({id}));
    if (Lookup(lists, id) == columns) return id;
  }
  Rows list(1);
  HM_TRY(AssignIds(edit.rows, "CDS", list, edit.is_snapshot));
  const std::string id = list[0].at("CD_ID");
  HM_ASSIGN(const Json wanted, Json::Parse(columns));
  Rows rows;
  for (const ColumnRecord& column : ColumnsIn(columns)) {
    const bool has_comment = wanted.Items()[rows.size()]["comment"].IsString();
    rows.push_back({{"CD_ID", id},
                    {"COLUMN_NAME", column.name},
                    {"TYPE_NAME", column.type},
                    {"INTEGER_IDX", std::to_string(column.index)}});
    if (has_comment) rows.back()["COMMENT"] = column.comment;
  }
  HM_TRY(edit.rows.Insert("CDS", list));
  HM_TRY(edit.rows.Insert("COLUMNS_V2", rows));
  return edit.known_lists[columns] = id;
}

/// Constraints name a column by its list and its place there.
Status MoveConstraints(SqlEdit& edit, const ItemEdit& table, const std::string& list_id) {
  const std::vector<ColumnRecord> before = ColumnsIn(Lookup(table.change.from, state::kColumns));
  const std::vector<ColumnRecord> after = ColumnsIn(Lookup(table.change.to, state::kColumns));
  for (const std::string side : {"PARENT", "CHILD"}) {
    const RowTests own{{side + "_TBL_ID", {table.stored.id}}, {side + "_CD_ID", {table.stored.list_id}}};
    HM_ASSIGN(const Strings places, edit.rows.Distinct("KEY_CONSTRAINTS", own, side + "_INTEGER_IDX"));
    for (const std::string& place : places) {
      const auto old = std::ranges::find(before, ParseInteger(place).value_or(-1), &ColumnRecord::index);
      auto moved = old == before.end() ? after.end() : std::ranges::find(after, old->name, &ColumnRecord::name);
      if (moved == after.end() && old != before.end() &&
          before.size() == after.size()) {  // It was renamed where it stands.
        moved = after.begin() + (old - before.begin());
        if (std::ranges::contains(before, moved->name, &ColumnRecord::name)) moved = after.end();
      }
      if (moved == after.end())
        return Invalid("a constraint is on a column that would be dropped; drop the constraint first");
      RowTests tests = own;
      tests.push_back({side + "_INTEGER_IDX", {place}});
      HM_TRY(edit.rows.Update("KEY_CONSTRAINTS", tests,
                              {{side + "_CD_ID", list_id}, {side + "_INTEGER_IDX", std::to_string(moved->index)}}));
    }
  }
  return {};
}

}  // namespace

Status RepointColumns(SqlEdit& edit, std::span<const ItemEdit> items) {
  std::map<std::pair<std::string_view, std::string_view>, std::vector<const ItemEdit*>> alike;
  for (const ItemEdit& item : items) {
    const std::pair lists(Lookup(item.change.from, state::kColumns), Lookup(item.change.to, state::kColumns));
    if (lists.first != lists.second) alike[lists].push_back(&item);
  }
  for (const auto& [lists, group] : alike) {
    HM_ASSIGN(const std::string id, ListFor(edit, std::string(lists.second)));
    Strings descriptors;
    Strings owners;
    for (const ItemEdit* item : group) {
      descriptors.push_back(item->stored.descriptor_id);
      owners.push_back(item->stored.id);
      if (!item->stored.list_id.empty()) edit.released_lists.push_back(item->stored.list_id);
    }
    const OwnerTables& owner = OwnerTables::Of(group[0]->change.item);
    HM_TRY(edit.rows.Update("SDS", {{"SD_ID", descriptors}}, {{"CD_ID", id}}));
    HM_TRY(edit.rows.Delete(
        owner.statistics,
        {{owner.key, owners}, {"COLUMN_NAME", ColumnsInvalidated(ColumnsIn(lists.first), ColumnsIn(lists.second))}}));
    if (group[0]->change.item.empty() && !group[0]->change.from.empty()) HM_TRY(MoveConstraints(edit, *group[0], id));
  }
  return {};
}

Status RemoveUnusedLists(SqlEdit& edit) {
  Strings& unused = edit.released_lists;
  SortUnique(unused);
  for (const auto& [table, column] : {std::pair{"SDS", "CD_ID"},
                                      {"KEY_CONSTRAINTS", "PARENT_CD_ID"},
                                      {"KEY_CONSTRAINTS", "CHILD_CD_ID"},
                                      {"SCHEMA_VERSION", "CD_ID"}}) {
    HM_ASSIGN(const Strings used, edit.rows.Distinct(table, {{column, unused}}, column));
    std::erase_if(unused, [&](const std::string& id) { return Contains(used, id); });
  }
  HM_TRY(edit.rows.Delete("COLUMNS_V2", {{"CD_ID", unused}}));
  return edit.rows.Delete("CDS", {{"CD_ID", unused}});
}

}  // namespace hivemend
