#include "catalog/database/server_tables.h"

#include <algorithm>

#include "base/wording.h"
#include "catalog/metastore_schema.h"

namespace hivemend {

Result<ServerTables> ServerTables::Read(DatabaseConnection& connection, const std::string& schema) {
  std::map<std::string, ServerTables> by_schema;
  HM_TRY(connection.Query(connection.ColumnsQuery(), [&](std::span<const Cell> row) -> Status {
    if (!IsKeptTable(Upper(row[1].text))) return {};
    ServerTables& tables = by_schema[std::string(row[0].text)];
    ServerTable& table = tables.tables_[Upper(row[1].text)];
    const std::string sql_name = SqliteName(row[0].text) + "." + SqliteName(row[1].text);
    // Of two tables that differ only in case, Hive's is the one in capitals.
    if (table.sql_name != sql_name && (table.sql_name.empty() || row[1].text == Upper(row[1].text))) table = {sql_name};
    if (table.sql_name != sql_name) return {};
    table.columns.push_back({Upper(row[2].text), Lower(row[3].text), row[4].text == "1"});
    table.sql_columns.push_back(SqliteName(row[2].text));
    if (row[2].text == "tbl_name" && EqualsIgnoringCase(row[1].text, "TBLS")) tables.lower_case_columns_ = true;
    return {};
  }));
  std::erase_if(by_schema, [&](const auto& each) {
    return !each.second.tables_.contains("TBLS") || (!schema.empty() && !EqualsIgnoringCase(each.first, schema));
  });
  if (by_schema.empty())
    return Invalid("it has no table TBLS that this account may read; is it the metastore's database?");
  if (by_schema.size() > 1) {
    Strings names;
    for (const auto& [name, tables] : by_schema) names.push_back(name);
    return Invalid("the schemas {} each hold a metastore; choose one with ?schema=NAME", Listed(names));
  }
  ServerTables tables = std::move(by_schema.begin()->second);
  for (const std::string& needed : NeededTables()) {
    if (!tables.tables_.contains(needed)) {
      return Invalid("it has no table {} that this account may read; grant it SELECT on the metastore's tables",
                     needed);
    }
  }
  return tables;
}

std::string ServerTables::SqlName(const std::string& table) const {
  if (tables_.contains(table)) return tables_.at(table).sql_name;
  const std::string& model = tables_.at("TBLS").sql_name;
  const std::size_t start = model.size() - SqliteName("TBLS").size();
  return model.substr(0, start) + SqliteName(model.substr(start) == SqliteName("TBLS") ? table : Lower(table));
}

bool ServerTables::Has(const std::string& table, std::string_view column) const {
  const auto found = tables_.find(table);
  return found != tables_.end() && std::ranges::contains(found->second.columns, column, &CopyColumn::name);
}

std::string ServerTables::Sql(std::string_view text) const {
  std::string sql;
  while (!text.empty()) {
    const char mark = text[0];
    text.remove_prefix(1);
    const std::string_view word(
        text.begin(), mark == '[' || mark == '.' ? std::ranges::find_if_not(text, IsWordCharacter) : text.begin());
    if (word.empty()) {
      sql += mark;
    } else if (mark == '.') {
      sql += "." + SqliteName(lower_case_columns_ ? Lower(word) : word);
    } else {
      sql += tables_.at(std::string(word)).sql_name;
      text.remove_prefix(1);
    }
    text.remove_prefix(word.size());
  }
  return sql;
}

}  // namespace hivemend
