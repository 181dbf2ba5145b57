#include "host/sqlite.h"

#include <sqlite3.h>

#include "base/text.h"

namespace hivemend {
namespace {

std::unexpected<Error> LastError(sqlite3* handle) {
  const bool is_damaged = sqlite3_errcode(handle) == SQLITE_CORRUPT || sqlite3_errcode(handle) == SQLITE_NOTADB;
  return Fail(is_damaged ? ErrorKind::kInvalid : ErrorKind::kUnreadable, "{}", sqlite3_errmsg(handle));
}

// A null pointer would bind as NULL.
const char* NeverNull(std::string_view text) { return text.empty() ? "" : text.begin(); }

}  // namespace

SqliteStatement::SqliteStatement(sqlite3_stmt* statement) : statement_(statement, sqlite3_finalize) {}

void SqliteStatement::BindNull(int index) { sqlite3_bind_null(statement_.get(), index + 1); }

void SqliteStatement::BindInteger(int index, std::int64_t value) {
  sqlite3_bind_int64(statement_.get(), index + 1, value);
}

void SqliteStatement::BindText(int index, std::string_view text) {
  sqlite3_bind_text64(statement_.get(), index + 1, NeverNull(text), text.size(), SQLITE_STATIC, SQLITE_UTF8);
}

void SqliteStatement::BindBlob(int index, std::string_view bytes) {
  sqlite3_bind_blob64(statement_.get(), index + 1, NeverNull(bytes), bytes.size(), SQLITE_STATIC);
}

Result<bool> SqliteStatement::Step() {
  const int code = sqlite3_step(statement_.get());
  if (code == SQLITE_ROW) return true;
  sqlite3_reset(statement_.get());
  if (code != SQLITE_DONE) return LastError(sqlite3_db_handle(statement_.get()));
  return false;
}

Status SqliteStatement::Run(std::initializer_list<Argument> arguments,
                            const std::function<void(const SqliteStatement&)>& visit) {
  for (int index = 0; const Argument& argument : arguments) {
    if (const auto* number = std::get_if<std::int64_t>(&argument)) {
      BindInteger(index++, *number);
    } else {
      BindText(index++, std::get<std::string_view>(argument));
    }
  }
  while (true) {
    HM_ASSIGN(const bool more, Step());
    if (!more) return {};
    if (visit) visit(*this);
  }
}

int SqliteStatement::ColumnCount() const { return sqlite3_column_count(statement_.get()); }

bool SqliteStatement::IsNull(int column) const { return sqlite3_column_type(statement_.get(), column) == SQLITE_NULL; }

bool SqliteStatement::IsBlob(int column) const { return sqlite3_column_type(statement_.get(), column) == SQLITE_BLOB; }

std::int64_t SqliteStatement::Integer(int column) const { return sqlite3_column_int64(statement_.get(), column); }

std::string_view SqliteStatement::Text(int column) const {
  const unsigned char* text = sqlite3_column_text(statement_.get(), column);
  return {reinterpret_cast<const char*>(text),
          static_cast<std::size_t>(sqlite3_column_bytes(statement_.get(), column))};
}

SqliteDatabase::SqliteDatabase(sqlite3* handle) : handle_(handle, sqlite3_close_v2) {}

Result<SqliteDatabase> SqliteDatabase::Open(const std::string& path, int flags) {
  // Counting its memory takes a lock for every allocation.
  [[maybe_unused]] static const int configured = sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
  sqlite3* handle = nullptr;
  const int code = sqlite3_open_v2(path.c_str(), &handle, flags | SQLITE_OPEN_NOMUTEX, nullptr);
  SqliteDatabase database(handle);
  if (code != SQLITE_OK) return LastError(handle);
  // Otherwise a quoted name that is no column would be taken for a string, and a missing column go unnoticed.
  sqlite3_db_config(handle, SQLITE_DBCONFIG_DQS_DML, 0, nullptr);
  return database;
}

Result<SqliteDatabase> SqliteDatabase::OpenReadOnly(const std::string& path) {
  return Open(path, SQLITE_OPEN_READONLY);
}

Result<SqliteDatabase> SqliteDatabase::OpenForWriting(const std::string& path) {
  return Open(path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE);
}

Result<SqliteStatement> SqliteDatabase::Prepare(std::string_view sql) const {
  sqlite3_stmt* statement = nullptr;
  if (sqlite3_prepare_v2(handle_.get(), sql.data(), static_cast<int>(sql.size()), &statement, nullptr) != SQLITE_OK) {
    return LastError(handle_.get());
  }
  return SqliteStatement(statement);
}

Status SqliteDatabase::Execute(const std::string& sql) {
  if (sqlite3_exec(handle_.get(), sql.c_str(), nullptr, nullptr, nullptr) != SQLITE_OK) return LastError(handle_.get());
  return {};
}

Status SqliteDatabase::Run(std::string_view sql, std::initializer_list<SqliteStatement::Argument> arguments,
                           const std::function<void(const SqliteStatement&)>& visit) const {
  HM_ASSIGN(SqliteStatement statement, Prepare(sql));
  return statement.Run(arguments, visit);
}

Status SqliteDatabase::InTransaction(const std::function<Status()>& write) {
  HM_TRY(Execute("BEGIN IMMEDIATE"));
  Status written = write().and_then([&] { return Execute("COMMIT"); });
  if (!written) std::ignore = Execute("ROLLBACK");
  return written;
}

Status SqliteDatabase::CopyTo(SqliteDatabase& target) const {
  sqlite3_backup* backup = sqlite3_backup_init(target.handle_.get(), "main", handle_.get(), "main");
  if (backup == nullptr) return LastError(target.handle_.get());
  const int code = sqlite3_backup_step(backup, -1);
  sqlite3_backup_finish(backup);
  if (code != SQLITE_DONE) return Fail(ErrorKind::kUnreadable, "{}", sqlite3_errstr(code));
  return {};
}

std::string SqliteName(std::string_view name) { return '"' + ReplaceAll(name, "\"", "\"\"") + '"'; }

}  // namespace hivemend
