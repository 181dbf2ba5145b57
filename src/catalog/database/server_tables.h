#pragma once

#include <map>
#include <string>
#include <vector>

#include "catalog/database/database_connection.h"

namespace hivemend {

/// The metastore's tables as one database server has them, whatever their schema and letter case.
class ServerTables {
 public:
  struct ServerTable {
    std::string sql_name;
    std::vector<CopyColumn> columns;
    Strings sql_columns;
  };

  /// `schema` may be empty when only one holds a metastore.
  static Result<ServerTables> Read(DatabaseConnection& connection, const std::string& schema);

  const std::map<std::string, ServerTable>& all() const { return tables_; }
  /// Also of a table that is not seen, spelt as the others are.
  std::string SqlName(const std::string& table) const;
  bool Has(const std::string& table, std::string_view column) const;
  /// Replaces each `[TABLE]` by its name on this server, and each `alias.COLUMN` by its quoted form.
  std::string Sql(std::string_view text) const;

 private:
  std::map<std::string, ServerTable> tables_;
  bool lower_case_columns_ = false;
};

}  // namespace hivemend
