#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <variant>

#include "base/result.h"

struct sqlite3;
struct sqlite3_stmt;

namespace hivemend {

/// A prepared statement. Parameters and columns both count from 0. It must not outlive its database.
class SqliteStatement {
 public:
  using Argument = std::variant<std::int64_t, std::string_view>;

  explicit SqliteStatement(sqlite3_stmt* statement);

  void BindNull(int index);
  void BindInteger(int index, std::int64_t value);
  /// Text and blobs are not copied: they must live until the statement is done.
  void BindText(int index, std::string_view text);
  void BindBlob(int index, std::string_view bytes);

  /// True when a row is ready. After the last row the statement can be bound and run again.
  Result<bool> Step();
  /// Binds the arguments and steps to the end, showing each row to `visit` if there is one.
  Status Run(std::initializer_list<Argument> arguments, const std::function<void(const SqliteStatement&)>& visit);
  int ColumnCount() const;
  bool IsNull(int column) const;
  /// Ask before Text, which may convert the value.
  bool IsBlob(int column) const;
  std::int64_t Integer(int column) const;
  /// Valid until the next step; empty for NULL.
  std::string_view Text(int column) const;

 private:
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement_;
};

/// One connection, for one thread at a time. A failure is kInvalid if the file is damaged, and otherwise kUnreadable.
class SqliteDatabase {
 public:
  static Result<SqliteDatabase> OpenReadOnly(const std::string& path);
  /// An empty path gives a private database that SQLite removes, even after a crash.
  static Result<SqliteDatabase> OpenForWriting(const std::string& path);

  Result<SqliteStatement> Prepare(std::string_view sql) const;
  Status Execute(const std::string& sql);
  /// Prepares and runs one statement.
  Status Run(std::string_view sql, std::initializer_list<SqliteStatement::Argument> arguments,
             const std::function<void(const SqliteStatement&)>& visit = nullptr) const;
  /// Takes the write lock, and keeps what `write` did only if it succeeds.
  Status InTransaction(const std::function<Status()>& write);
  /// Replaces the contents of `target` with this database.
  Status CopyTo(SqliteDatabase& target) const;

 private:
  explicit SqliteDatabase(sqlite3* handle);
  static Result<SqliteDatabase> Open(const std::string& path, int flags);

  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
};

/// A name as a quoted SQL identifier.
std::string SqliteName(std::string_view name);

}  // namespace hivemend
