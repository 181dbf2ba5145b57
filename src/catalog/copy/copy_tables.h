#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/text.h"
#include "host/sqlite.h"

namespace hivemend {

struct CopyColumn {
  std::string name;
  std::string type;  ///< The database's first word for it, in lower case; empty when a dump has no CREATE TABLE.
  /// Where that is not known it is assumed, so that names match their directories; but a garbled comment is kept, to be
  /// reported.
  std::optional<bool> latin1;

  bool HoldsBytes() const { return type.contains("blob") || type.contains("binary") || type == "bytea"; }
};

/// A value on its way into the copy, spelt as its database spells it.
struct Cell {
  enum class Kind : std::uint8_t { kNull, kText, kNumber };

  Kind kind = Kind::kNull;
  std::string_view text;
};

struct CopyTableName {
  std::string database;
  std::string table;

  auto operator<=>(const CopyTableName&) const = default;
};

/// Adds rows to one table of the copy.
class RowInserter {
 public:
  RowInserter(std::string table, std::vector<CopyColumn> columns, SqliteStatement statement);

  Status Insert(std::span<const Cell> row);

 private:
  enum class Holds : std::uint8_t { kText, kInteger, kBit, kBytes };

  bool IsComment(std::span<const Cell> row, std::size_t index) const;
  void Bind(std::span<const Cell> row, std::size_t index);

  std::string table_;
  std::vector<CopyColumn> columns_;
  std::vector<Holds> holds_;
  Strings repaired_;  ///< Keeps what was decoded alive until its row is in.
  SqliteStatement statement_;
};

/// Receives a metastore's tables and rows into an empty SQLite database, from a dump or a server. A dump may hold
/// several databases, so tables stay apart under working names until Finish picks the metastore.
class CopyTables {
 public:
  explicit CopyTables(SqliteDatabase& database) : database_(database) {}

  /// A table with a `key` is stored in its order, which spares it an index. It keeps one row of each key.
  Status Create(const CopyTableName& name, std::vector<CopyColumn> columns, std::string_view key = "");
  /// No columns means all, in order. A table that was not created gets the columns named.
  Result<RowInserter> Inserter(const CopyTableName& name, const Strings& columns = {});
  /// For a dump that shows no sign of being whole.
  Status NoteUnknownEnd();
  /// Call when no inserter is left.
  Status Finish();

 private:
  struct WorkingTable {
    std::string name;
    std::vector<CopyColumn> columns;
  };

  Status AddEmptyPartitionTables();

  SqliteDatabase& database_;
  std::map<CopyTableName, WorkingTable> tables_;
  Strings keyed_;
  bool rows_only_ = false;
};

/// A private database for CopyTables to fill, inside a transaction that Finish commits.
Result<SqliteDatabase> NewCopyDatabase();

}  // namespace hivemend
