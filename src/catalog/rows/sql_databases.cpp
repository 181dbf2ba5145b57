#include "catalog/rows/sql_databases.h"

namespace hivemend {
namespace {

/// Where one field is stored.
struct StoredCell {
  std::string table;
  RowTests row;
  std::string column;
  std::string value;
};

Result<std::map<std::string, StoredCell>> CellsOfDatabase(SqlStates& states, const std::string& name) {
  std::map<std::string, StoredCell> cells;
  HM_ASSIGN(const Row found, states.DatabaseRow(name));
  if (found.empty()) return cells;
  const RowTests own{{"DB_ID", {found.at("DB_ID")}}};
  HM_ASSIGN(const Rows databases, states.rows().SelectLocked("DBS", own));
  for (const Row& row : databases) {
    for (const auto& [field, column] :
         {std::pair{state::kLocation, "DB_LOCATION_URI"}, {state::kManagedLocation, "DB_MANAGED_LOCATION_URI"}})
      cells[field] = {"DBS", own, column, std::string(Lookup(row, column))};
  }
  HM_ASSIGN(const Rows functions, states.rows().Select("FUNCS", own, {"FUNC_ID", "FUNC_NAME"}));
  for (const Row& function : functions) {
    const RowTest of_function{"FUNC_ID", {function.at("FUNC_ID")}};
    HM_ASSIGN(const Rows resources, states.rows().SelectLocked("FUNC_RU", {of_function}));
    for (const Row& resource : resources) {
      const std::string index(Lookup(resource, "INTEGER_IDX"));
      cells[fmt::format("{}{}.{}", state::kResource, Lookup(function, "FUNC_NAME"), index)] = {
          "FUNC_RU",
          {of_function, {"INTEGER_IDX", {index}}},
          "RESOURCE_URI",
          std::string(Lookup(resource, "RESOURCE_URI"))};
    }
  }
  return cells;
}

}  // namespace

Result<State> ReadDatabaseRows(SqlStates& states, const std::string& name) {
  HM_ASSIGN(const auto cells, CellsOfDatabase(states, name));
  State state;
  for (const auto& [field, cell] : cells) state.insert({{state::kExists, "true"}, {field, cell.value}});
  return state;
}

Status WriteDatabaseRows(SqlStates& states, const std::string& name, const Transition& change) {
  HM_ASSIGN(const auto cells, CellsOfDatabase(states, name));
  for (const std::string& field : change.Changed()) {
    const auto cell = cells.find(field);
    const std::string wanted(Lookup(change.to, field));
    if (cell == cells.end() || (cell->second.value != Lookup(change.from, field) && cell->second.value != wanted))
      return Invalid("its {} has changed meanwhile", FieldWords(field));
    HM_TRY(states.rows().Update(cell->second.table, cell->second.row, {{cell->second.column, wanted}}));
  }
  return {};
}

}  // namespace hivemend
