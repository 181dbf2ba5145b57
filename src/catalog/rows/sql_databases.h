#pragma once

#include "catalog/rows/sql_states.h"

namespace hivemend {

/// See StateReader::ReadDatabase. Within a transaction it locks the database's row.
Result<State> ReadDatabaseRows(SqlStates& states, const std::string& name);
/// Refuses a database that is no longer as the change found it.
Status WriteDatabaseRows(SqlStates& states, const std::string& name, const Transition& change);

}  // namespace hivemend
