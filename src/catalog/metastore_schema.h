#pragma once

#include <set>
#include <string>
#include <string_view>

#include "base/result.h"
#include "base/text.h"
#include "host/sqlite.h"

namespace hivemend {

/// Whether a metastore table is copied from a dump. Tokens, keys and transaction state are not.
bool IsKeptTable(std::string_view upper_case_name);

/// Whether a check reads a table. The others are kept for snapshots.
bool IsReadByRules(std::string_view upper_case_name);
/// The tables without which a metastore cannot be read.
Strings NeededTables();
/// A database outside the default catalog is "@catalog#name", as Hive's own API spells it.
std::string QualifiedDatabase(std::string_view catalog, std::string_view name);

/// The tables and columns that a metastore database really has. Vendors and versions differ.
class MetastoreSchema {
 public:
  /// Fails, with its name, when a table or column that every metastore has is missing.
  static Result<MetastoreSchema> Read(const SqliteDatabase& database);

  bool Has(std::string_view table) const { return names_.contains(table); }
  bool Has(std::string_view table, std::string_view column) const;

 private:
  std::set<std::string, std::less<>> names_;  ///< "TABLE" and "TABLE.COLUMN".
};

/// Adds the indexes that the reader's queries lean on.
Status CreateIndexes(SqliteDatabase& database, const MetastoreSchema& schema, const Strings& needless);

}  // namespace hivemend
