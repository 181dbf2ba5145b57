#include "catalog/dump_tables.h"

#include <algorithm>

#include "base/wording.h"

namespace hivemend {
namespace {

using Kind = DumpToken::Kind;

std::string_view Affinity(const DumpColumn& column) {
  const std::string& type = column.type;
  if (type.empty()) return column.name.ends_with("_ID") || column.name == "INTEGER_IDX" ? "INTEGER" : "";
  if (type.contains("int") || type == "bit" || type.starts_with("bool")) return "INTEGER";
  if (type == "double" || type == "float") return "REAL";
  return type.contains("blob") || type.contains("binary") ? "BLOB" : "TEXT";
}

void BindValue(SqliteStatement& statement, int index, const DumpToken& value, const DumpColumn& column) {
  const bool is_bit = column.type == "bit" || (column.type.empty() && column.name.starts_with("IS_"));
  const std::optional<std::int64_t> integer = value.kind == Kind::kNumber ? ParseInteger(value.text) : std::nullopt;
  if (value.Is("NULL")) {
    statement.BindNull(index);
  } else if (integer) {
    statement.BindInteger(index, *integer);
  } else if (is_bit || value.kind == Kind::kWord) {
    statement.BindInteger(index, value.text == "\x01" || value.text == "1" || value.Is("true") ? 1 : 0);
  } else if (column.type.contains("blob")) {
    statement.BindBlob(index, value.text);
  } else {
    statement.BindText(index, value.text);
  }
}

}  // namespace

Status DumpTables::Create(const DumpTableName& name, std::vector<DumpColumn> columns) {
  insertion_.reset();
  WorkingTable& table = tables_[name];
  table = {SqliteName(name.database + ":" + name.table), std::move(columns)};
  Strings definitions;
  for (const DumpColumn& column : table.columns) {
    definitions.push_back(fmt::format("{} {}", SqliteName(column.name), Affinity(column)));
  }
  return database_.Execute(
      fmt::format("DROP TABLE IF EXISTS {0}; CREATE TABLE {0} ({1})", table.name, Join(definitions, ", ")));
}

Status DumpTables::BeginInsert(const DumpTableName& name, const Strings& columns) {
  if (insertion_ && insertion_->table == name && insertion_->named_columns == columns) return {};
  if (!tables_.contains(name)) {
    if (columns.empty()) {
      return Invalid("the rows of {} have no CREATE TABLE before them; dump again without --no-create-info",
                     name.table);
    }
    std::vector<DumpColumn> untyped;
    for (const std::string& column : columns) untyped.push_back({column, ""});
    HM_TRY(Create(name, std::move(untyped)));
  }
  const WorkingTable& table = tables_[name];
  std::vector<DumpColumn> targets = columns.empty() ? table.columns : std::vector<DumpColumn>();
  for (const std::string& column : columns) {
    const auto found = std::ranges::find(table.columns, column, &DumpColumn::name);
    if (found == table.columns.end()) return Invalid("{} has no column {}", name.table, column);
    targets.push_back(*found);
  }
  Strings names;
  for (const DumpColumn& column : targets) names.push_back(SqliteName(column.name));
  HM_ASSIGN(SqliteStatement statement,
            database_.Prepare(fmt::format("INSERT INTO {} ({}) VALUES ({})", table.name, Join(names, ","),
                                          Join(Strings(names.size(), "?"), ","))));
  insertion_ = Insertion{name, columns, std::move(targets), std::move(statement)};
  return {};
}

Status DumpTables::Insert(std::span<const DumpToken> row) {
  if (!insertion_) return Invalid("a row belongs to no table");
  Insertion& insertion = *insertion_;
  if (row.size() != insertion.columns.size()) {
    return Invalid("a row of {} has {} for {}", insertion.table.table, Count(row.size(), "value"),
                   Count(insertion.columns.size(), "column"));
  }
  for (std::size_t i = 0; i < row.size(); ++i) {
    BindValue(insertion.statement, static_cast<int>(i), row[i], insertion.columns[i]);
  }
  HM_TRY(insertion.statement.Step());
  return {};
}

Status DumpTables::Finish() {
  insertion_.reset();
  Strings metastores;
  for (const auto& [name, table] : tables_) {
    if (name.table == "TBLS" || name.table == "SDS") AddOnce(metastores, name.database);
  }
  if (metastores.size() > 1) {
    return Invalid("it holds several metastores ({}); dump one database at a time", Listed(metastores));
  }
  if (tables_.empty()) return Invalid("it holds no metastore table: it is neither a MySQL dump of one nor a snapshot");
  const std::string chosen = metastores.empty() ? tables_.begin()->first.database : metastores[0];
  for (const auto& [name, table] : tables_) {
    HM_TRY(database_.Execute(name.database == chosen
                                 ? fmt::format("ALTER TABLE {} RENAME TO {}", table.name, SqliteName(name.table))
                                 : "DROP TABLE " + table.name));
  }
  return {};
}

}  // namespace hivemend
