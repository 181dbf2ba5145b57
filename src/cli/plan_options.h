#pragma once

#include "cli/session.h"
#include "repair/plan/reordering.h"

namespace hivemend {

Result<PlanOptions> PlanOptionsOf(const Arguments& arguments);

/// What only the user can know is said of one table, and must be of that table's columns.
Status CheckUsersWord(const Arguments& arguments, const Session& session, const PlanOptions& options,
                      const std::vector<const TableOutline*>& tables);

Result<Reorder> ReorderOf(const Arguments& arguments, const Table& table);

/// In lower case, and in `database` unless it names another.
Result<std::string> NewTableName(const std::string& given, const std::string& database);

}  // namespace hivemend
