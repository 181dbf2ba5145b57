#pragma once

#include "sql/statement.h"

namespace hivemend {

/// Sets `unresolved` where a placeholder stands for something that decides how a table is read. In a comment, a filter,
/// most properties and the value of a partition that is written, added or dropped, any value does as well as another.
void NoteUnknownValues(Statement& statement);

}  // namespace hivemend
