#pragma once

#include <functional>

#include "catalog/metastore_source.h"
#include "model/state.h"

namespace hivemend {

inline constexpr const char* kGovernedTable =
    "Lake Formation governs the table and may hide columns, which a write would drop";

/// What one server would refuse or destroy, found out by reading its settings.
struct WriteLimits {
  std::optional<bool> checks_types;          ///< Nothing where writes pass no type check at all.
  bool clears_partition_statistics = false;  ///< All of them, when a table's columns change other than at the end.
  /// From Hive 4 a server holds a changed LOCATION to rules about this directory. Empty where it does not.
  std::string managed_root;
  bool keeps_external_out = false;  ///< Of the managed root.
  bool keeps_to_database = false;   ///< An external table stays in its database's directory.
  bool moves_databases = true;      ///< A server before Hive 3 ignores a new location of a database.
  bool moves_resources = true;      ///< Of functions, which no server changes.
                                    /// Refuses a write to a table that would not go in, or could not be undone.
  std::function<Status(const Table&, bool changes_columns)> check_write = [](const Table&, bool) { return Status(); };

  /// Why the server would refuse to point this table at its LOCATION, or nothing.
  std::string LocationObjection(const Table& table, const Database& database) const;
};

}  // namespace hivemend
