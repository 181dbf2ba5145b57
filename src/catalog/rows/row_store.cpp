#include "catalog/rows/row_store.h"

#include <algorithm>

#include "model/latin1_column.h"

namespace hivemend {
namespace {

/// Well below the smallest max_allowed_packet that a metastore works with.
constexpr std::size_t kStatementBytes = 1 << 19;

std::optional<std::size_t> PositionOf(const ServerTables::ServerTable& table, std::string_view column) {
  const auto found = std::ranges::find(table.columns, column, &CopyColumn::name);
  if (found == table.columns.end()) return std::nullopt;
  return found - table.columns.begin();
}

}  // namespace

Result<RowStore> RowStore::Open(std::unique_ptr<DatabaseConnection> connection, const std::string& schema) {
  HM_ASSIGN(ServerTables tables, ServerTables::Read(*connection, schema));
  return RowStore(std::move(connection), std::move(tables));
}

std::string RowStore::Literal(const CopyColumn& column, std::string_view value) const {
  if (column.HoldsBytes()) return connection_->BytesLiteral(DecodeHex(value));
  if (utf8_in_latin1_ && column.latin1 == true && !std::ranges::all_of(value, IsAscii) && !IsDoubleEncoded(value))
    return connection_->BytesLiteral(value);
  const bool counts = column.type == "bit" || column.type.contains("int");
  const std::optional<std::int64_t> number = counts ? ParseInteger(value) : std::nullopt;
  return number ? std::to_string(*number) : connection_->TextLiteral(value);
}

Strings RowStore::SpellingsIn(const std::string& table, std::string_view column, const std::string& text) const {
  const ServerTable& server = tables_.all().at(table);
  Strings spellings{DoubleEncoded(text)};
  // MySQL refuses to compare a latin1 column with what that cannot hold.
  if (server.columns.at(PositionOf(server, column).value_or(0)).latin1 != true || FitsLatin1Column(text))
    AddOnce(spellings, text);
  return spellings;
}

std::optional<std::string> RowStore::Where(const std::string& table, const RowTests& tests) const {
  if (!Has(table)) return std::nullopt;
  const ServerTable& server = tables_.all().at(table);
  std::string sql;
  for (const RowTest& test : tests) {
    const std::optional<std::size_t> position = PositionOf(server, test.column);
    if (!position || test.values.empty()) return std::nullopt;
    Strings literals;
    for (const std::string& value : test.values) literals.push_back(Literal(server.columns[*position], value));
    sql += fmt::format(" {} {} IN ({})", sql.empty() ? "WHERE" : "AND", server.sql_columns[*position],
                       Join(literals, ","));
  }
  return sql;
}

Result<Rows> RowStore::Fetch(std::string_view verb, const std::string& table, const RowTests& tests,
                             const Strings& columns, std::string_view ending) {
  Rows rows;
  const std::optional<std::string> where = Where(table, tests);
  if (!where) return rows;
  const ServerTable& server = tables_.all().at(table);
  std::vector<const CopyColumn*> chosen;
  Strings names;
  for (std::size_t i = 0; i < server.columns.size(); ++i) {
    if (!columns.empty() && !Contains(columns, server.columns[i].name)) continue;
    chosen.push_back(&server.columns[i]);
    names.push_back(server.sql_columns[i]);
  }
  if (names.empty()) return rows;
  const Status read = connection_->Query(
      fmt::format("{} {} FROM {}{}{}", verb, Join(names, ","), server.sql_name, *where, ending),
      [&](std::span<const Cell> cells) -> Status {
        Row& row = rows.emplace_back();
        for (std::size_t i = 0; i < cells.size(); ++i) {
          if (cells[i].kind == Cell::Kind::kNull) continue;
          const std::string_view text = cells[i].text;
          row.emplace(chosen[i]->name, chosen[i]->HoldsBytes()    ? EncodeHex(text)
                                       : chosen[i]->type == "bit" ? std::string(text == "\x01" ? "1" : "0")
                                                                  : std::string(text));
        }
        return {};
      });
  if (!read) return Within("reading " + table, read.error());
  return rows;
}

Result<Rows> RowStore::Select(const std::string& table, const RowTests& tests, const Strings& columns) {
  return Fetch("SELECT", table, tests, columns, "");
}

Result<Rows> RowStore::SelectLocked(const std::string& table, const RowTests& tests, const Strings& columns) {
  return Fetch("SELECT", table, tests, columns, in_transaction_ ? connection_->Locking() : "");
}

Result<Strings> RowStore::Distinct(const std::string& table, const RowTests& tests, const std::string& column) {
  HM_ASSIGN(const Rows rows, Fetch("SELECT DISTINCT", table, tests, {column}, ""));
  return ValuesIn(rows, column);
}

Result<std::int64_t> RowStore::Largest(const std::string& table, const std::string& column) {
  HM_ASSIGN(const Rows rows, Fetch("SELECT", table, {}, {column}, " ORDER BY 1 DESC LIMIT 1"));
  return rows.empty() ? 0 : ParseInteger(Lookup(rows[0], column)).value_or(0);
}

Status RowStore::Execute(const std::string& table, const std::string& sql) {
  const Status done = connection_->Query(sql, nullptr);
  if (!done && done.error().message.starts_with("Incorrect string value"))
    return Invalid("writing {}: its character set cannot hold the text ({})", table, done.error().message);
  return done ? done : Within("writing " + table, done.error());
}

Status RowStore::Insert(const std::string& table, const Rows& rows) {
  if (rows.empty() || !Has(table)) return {};
  const ServerTable& server = tables_.all().at(table);
  std::vector<const CopyColumn*> chosen;
  Strings names;
  for (std::size_t i = 0; i < server.columns.size(); ++i) {
    if (std::ranges::none_of(rows, [&](const Row& row) { return row.contains(server.columns[i].name); })) continue;
    chosen.push_back(&server.columns[i]);
    names.push_back(server.sql_columns[i]);
  }
  std::string values;
  for (const Row& row : rows) {
    Strings cells;
    for (const CopyColumn* column : chosen)
      cells.push_back(row.contains(column->name) ? Literal(*column, row.at(column->name)) : "NULL");
    values += fmt::format("{}({})", values.empty() ? "" : ",", Join(cells, ","));
    if (values.size() < kStatementBytes && &row != &rows.back()) continue;
    HM_TRY(Execute(table, fmt::format("INSERT INTO {} ({}) VALUES {}", server.sql_name, Join(names, ","),
                                      std::exchange(values, ""))));
  }
  return {};
}

Status RowStore::Update(const std::string& table, const RowTests& tests, const Row& values) {
  const std::optional<std::string> where = Where(table, tests);
  if (!where) return {};
  const ServerTable& server = tables_.all().at(table);
  Strings assignments;
  for (const auto& [column, value] : values) {
    if (const std::optional<std::size_t> position = PositionOf(server, column))
      assignments.push_back(server.sql_columns[*position] + " = " + Literal(server.columns[*position], value));
  }
  if (assignments.empty()) return {};
  return Execute(table, fmt::format("UPDATE {} SET {}{}", server.sql_name, Join(assignments, ", "), *where));
}

Status RowStore::Delete(const std::string& table, const RowTests& tests) {
  const std::optional<std::string> where = Where(table, tests);
  return where ? Execute(table, "DELETE FROM " + tables_.all().at(table).sql_name + *where) : Status();
}

Status RowStore::Begin() {
  RollBack();
  HM_TRY(connection_->Query(connection_->Begin(), nullptr));
  in_transaction_ = true;
  return {};
}

Status RowStore::Commit() {
  HM_TRY(connection_->Query("COMMIT", nullptr));
  in_transaction_ = false;
  return {};
}

void RowStore::RollBack() {
  if (std::exchange(in_transaction_, false)) std::ignore = connection_->Query("ROLLBACK", nullptr);
}

Strings ValuesIn(const Rows& rows, std::string_view column) {
  Strings values;
  for (const Row& row : rows) {
    if (const auto found = row.find(column); found != row.end()) values.push_back(found->second);
  }
  return values;
}

Json ToJson(const Rows& rows) {
  Json::Array list;
  for (const Row& row : rows) list.emplace_back(Json::Object(row.begin(), row.end()));
  return list;
}

Rows RowsFromJson(const Json& json) {
  Rows rows;
  for (const Json& object : json.Items()) {
    Row& row = rows.emplace_back();
    for (const auto& [column, value] : object.Members()) row.emplace(column, value.AsString());
  }
  return rows;
}

}  // namespace hivemend
