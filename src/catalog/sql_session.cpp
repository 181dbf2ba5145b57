#include "catalog/sql_session.h"

namespace hivemend {

Status SqlSession::Query(const std::string& sql, std::initializer_list<Argument> arguments,
                         const std::function<void(const SqlRow&)>& visit) {
  auto prepared = statements_.find(sql);
  if (prepared == statements_.end()) {
    HM_ASSIGN(SqliteStatement statement, database_.Prepare(sql));
    prepared = statements_.emplace(sql, std::move(statement)).first;
  }
  SqliteStatement& statement = prepared->second;
  for (int index = 0; const Argument& argument : arguments) {
    if (const auto* number = std::get_if<std::int64_t>(&argument)) {
      statement.BindInteger(index++, *number);
    } else {
      statement.BindText(index++, std::get<std::string_view>(argument));
    }
  }
  while (true) {
    HM_ASSIGN(const bool more, statement.Step());
    if (!more) return {};
    visit(statement);
  }
}

std::string SqlSession::Optional(std::string_view table, std::string_view alias, std::string_view column) const {
  return schema_.Has(table, column) ? fmt::format("{}.{}", alias, SqliteName(column)) : "NULL";
}

}  // namespace hivemend
