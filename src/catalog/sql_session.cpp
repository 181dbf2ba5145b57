#include "catalog/sql_session.h"

namespace hivemend {

Status SqlSession::Query(const std::string& sql, std::initializer_list<Argument> arguments,
                         const std::function<void(const SqlRow&)>& visit) {
  auto prepared = statements_.find(sql);
  if (prepared == statements_.end()) {
    HM_ASSIGN(SqliteStatement statement, database_.Prepare(sql));
    prepared = statements_.emplace(sql, std::move(statement)).first;
  }
  return prepared->second.Run(arguments, visit);
}

const std::string& SqlSession::Remembered(std::string_view key, const std::function<std::string()>& make) {
  const auto found = remembered_.find(key);
  return found != remembered_.end() ? found->second : remembered_.emplace(key, make()).first->second;
}

std::string SqlSession::Optional(std::string_view table, std::string_view alias, std::string_view column) const {
  return schema_.Has(table, column) ? fmt::format("{}.{}", alias, SqliteName(column)) : "NULL";
}

std::string SqlSession::DatabaseName() const {
  return fmt::format("iif(coalesce({0}, 'hive') = 'hive', d.NAME, '@' || {0} || '#' || d.NAME)",
                     Optional("DBS", "d", "CTLG_NAME"));
}

}  // namespace hivemend
