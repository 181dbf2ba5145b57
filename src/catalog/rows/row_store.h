#pragma once

#include "catalog/database/server_tables.h"
#include "model/table.h"

namespace hivemend {

/// By column. NULL is left out, a bit is 1 or 0, and bytes are in hexadecimal.
using Row = Parameters;
using Rows = std::vector<Row>;

/// The column holds one of the values.
struct RowTest {
  std::string column;
  Strings values;
};
using RowTests = std::vector<RowTest>;

/// The metastore's tables in MySQL, PostgreSQL or SQLite, row by row. All SQL that changes them is made here.
/// A table that this metastore lacks has no rows, and a column that it lacks is passed over.
class RowStore {
 public:
  static Result<RowStore> Open(std::unique_ptr<DatabaseConnection> connection, const std::string& schema);

  bool Has(const std::string& table) const { return tables_.all().contains(table); }
  /// What the column may hold for a text that FromLatin1Column gave, and can be asked about.
  Strings SpellingsIn(const std::string& table, std::string_view column, const std::string& text) const;
  /// With no columns, all of them.
  Result<Rows> Select(const std::string& table, const RowTests& tests, const Strings& columns = {});
  /// The same, holding the rows if a transaction is open.
  Result<Rows> SelectLocked(const std::string& table, const RowTests& tests, const Strings& columns = {});
  /// The values that one column has in such rows.
  Result<Strings> Distinct(const std::string& table, const RowTests& tests, const std::string& column);
  Result<std::int64_t> Largest(const std::string& table, const std::string& column);
  Status Insert(const std::string& table, const Rows& rows);
  Status Update(const std::string& table, const RowTests& tests, const Row& values);
  Status Delete(const std::string& table, const RowTests& tests);

  /// Has new text stored as UTF-8 in latin1 columns, as some sites' drivers do.
  void StoreUtf8InLatin1(bool does) { utf8_in_latin1_ = does; }

  Status Begin();
  Status Commit();
  void RollBack();

 private:
  RowStore(std::unique_ptr<DatabaseConnection> connection, ServerTables tables)
      : connection_(std::move(connection)), tables_(std::move(tables)) {}

  using ServerTable = ServerTables::ServerTable;

  std::string Literal(const CopyColumn& column, std::string_view value) const;
  /// Nothing if no row can pass.
  std::optional<std::string> Where(const std::string& table, const RowTests& tests) const;
  Result<Rows> Fetch(std::string_view verb, const std::string& table, const RowTests& tests, const Strings& columns,
                     std::string_view ending);
  Status Execute(const std::string& table, const std::string& sql);

  std::unique_ptr<DatabaseConnection> connection_;
  ServerTables tables_;
  bool in_transaction_ = false;
  bool utf8_in_latin1_ = false;
};

/// One column of each row, leaving out NULL.
Strings ValuesIn(const Rows& rows, std::string_view column);
Json ToJson(const Rows& rows);
Rows RowsFromJson(const Json& json);

}  // namespace hivemend
