#pragma once

#include <optional>

#include "host/sqlite.h"
#include "model/column_history.h"

namespace hivemend {

/// The column lists of one warehouse's tables, in the state folder. docs/stored-formats.md describes the file.
/// A failure is kInvalid if the file is damaged.
class HistoryFile {
 public:
  static constexpr const char* kName = "history.db";

  /// Unless it `writes`, it fails as kAbsent where there is none.
  static Result<HistoryFile> Open(const std::string& directory, std::string warehouse, bool writes);

  /// Those of tables that had this name, the latest first.
  Result<std::vector<ColumnEras>> Named(const std::string& table);
  /// A few of those that were created in the same second, with the same path or the same names of columns.
  Result<std::vector<ColumnEras>> Like(const ColumnEra& sighting);

  Status InTransaction(const std::function<Status()>& write) { return database_.InTransaction(write); }
  Status Put(const ColumnEras& eras);
  Status Remove(const ColumnEra& last);
  Status RemoveUnseenSince(std::int64_t time);

 private:
  HistoryFile(SqliteDatabase database, SqliteStatement named, SqliteStatement like, SqliteStatement put,
              std::string warehouse)
      : database_(std::move(database)),
        named_(std::move(named)),
        like_(std::move(like)),
        put_(std::move(put)),
        warehouse_(std::move(warehouse)) {}

  SqliteDatabase database_;
  SqliteStatement named_;
  SqliteStatement like_;
  SqliteStatement put_;
  std::string warehouse_;
};

/// The same for lists that differ only in their order and types.
std::int64_t DigestOfNames(const ColumnList& columns);

}  // namespace hivemend
