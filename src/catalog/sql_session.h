#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <map>
#include <string>
#include <unordered_map>
#include <variant>

#include "catalog/metastore_schema.h"
#include "host/sqlite.h"

namespace hivemend {

using SqlRow = SqliteStatement;

/// Runs queries on a metastore database, keeping each statement prepared. For one thread at a time.
class SqlSession {
 public:
  using Argument = SqliteStatement::Argument;

  SqlSession(SqliteDatabase database, MetastoreSchema schema)
      : database_(std::move(database)), schema_(std::move(schema)) {}

  /// For SQL that takes longer to put together than to run: `make` is called once for each `key`.
  const std::string& Remembered(std::string_view key, const std::function<std::string()>& make);

  /// `visit` may run other queries, but not this one.
  Status Query(const std::string& sql, std::initializer_list<Argument> arguments,
               const std::function<void(const SqlRow&)>& visit);

  const SqliteDatabase& database() const { return database_; }
  const MetastoreSchema& schema() const { return schema_; }
  /// The column, as `alias."COLUMN"`, or NULL where this metastore lacks it.
  std::string Optional(std::string_view table, std::string_view alias, std::string_view column) const;
  /// QualifiedDatabase of the row `d` of DBS, in SQL.
  std::string DatabaseName() const;

 private:
  SqliteDatabase database_;
  MetastoreSchema schema_;
  std::unordered_map<std::string, SqliteStatement> statements_;
  std::map<std::string, std::string, std::less<>> remembered_;
};

}  // namespace hivemend
