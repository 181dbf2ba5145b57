#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/sqlite.h"
#include "base/text.h"
#include "catalog/dump_lexer.h"

namespace hivemend {

struct DumpColumn {
  std::string name;
  std::string type;  ///< MySQL's first word for it, in lower case; empty when the dump has no CREATE TABLE.
};

struct DumpTableName {
  std::string database;
  std::string table;

  auto operator<=>(const DumpTableName&) const = default;
};

/// Receives a dump's tables and rows into SQLite. A dump may hold several databases, so tables stay apart under
/// working names until Finish picks the metastore.
class DumpTables {
 public:
  explicit DumpTables(SqliteDatabase& database) : database_(database) {}

  Status Create(const DumpTableName& name, std::vector<DumpColumn> columns);
  /// Names the table and columns of the rows that follow. No columns means all, in order.
  Status BeginInsert(const DumpTableName& name, const Strings& columns);
  Status Insert(std::span<const DumpToken> row);
  Status Finish();

 private:
  struct WorkingTable {
    std::string name;
    std::vector<DumpColumn> columns;
  };
  struct Insertion {
    DumpTableName table;
    Strings named_columns;
    std::vector<DumpColumn> columns;
    SqliteStatement statement;
  };

  SqliteDatabase& database_;
  std::map<DumpTableName, WorkingTable> tables_;
  std::optional<Insertion> insertion_;
};

}  // namespace hivemend
