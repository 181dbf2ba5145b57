#include "catalog/database/database_connection.h"

namespace hivemend {
namespace {

class SqliteConnection : public DatabaseConnection {
 public:
  explicit SqliteConnection(SqliteDatabase database) : database_(std::move(database)) {}

  // No other try would cure a failure of a local file.
  Status Query(const std::string& sql, const RowVisitor& visit) override {
    return Run(sql, visit).transform_error([](Error error) {
      return Error{ErrorKind::kInvalid, std::move(error.message)};
    });
  }

  std::string ColumnsQuery() const override {
    return "SELECT 'main', t.name, c.name, c.type, 0 FROM sqlite_schema t, pragma_table_info(t.name) c "
           "WHERE t.type = 'table'";
  }

  std::string TextLiteral(std::string_view text) const override {
    return text.contains('\0') ? "CAST(" + BytesLiteral(text) + " AS TEXT)" : "'" + ReplaceAll(text, "'", "''") + "'";
  }

  bool IsSnapshot() const override { return true; }
  std::string Begin() const override { return "BEGIN IMMEDIATE"; }
  std::string Locking() const override { return ""; }

 private:
  Status Run(const std::string& sql, const RowVisitor& visit) {
    HM_ASSIGN(SqliteStatement statement, database_.Prepare(sql));
    std::vector<Cell> cells(static_cast<std::size_t>(statement.ColumnCount()));
    while (true) {
      HM_ASSIGN(const bool more, statement.Step());
      if (!more) return {};
      for (int column = 0; Cell& cell : cells) {
        cell = statement.IsNull(column) ? Cell() : Cell{Cell::Kind::kText, statement.Text(column)};
        ++column;
      }
      HM_TRY(visit(cells));
    }
  }

  SqliteDatabase database_;
};

}  // namespace

std::unique_ptr<DatabaseConnection> ConnectToSqlite(SqliteDatabase database) {
  return std::make_unique<SqliteConnection>(std::move(database));
}

}  // namespace hivemend
