#pragma once

#include "whatif/ddl/execution.h"

namespace hivemend {

// SQL that gets what a harmful statement was after, without the harm.

/// A view over the table as it was, with the columns that the statement would have given it.
std::string ViewInstead(const Table& before, const Table& after, const Renames& renames);

/// A new table that is changed while it is empty, and then filled.
std::string CopyInstead(const Table& before, std::string_view change);

}  // namespace hivemend
