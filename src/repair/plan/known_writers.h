#pragma once

#include "sql/lineage.h"
#include "sql/result_shape.h"

namespace hivemend {

/// Refuses a new order of a table's columns while a script would then put values into other columns: one that fills the
/// table by position, or passes its `*` on. `others` knows every other table.
Status CheckWritersFollow(const Lineage& lineage, const TableLookup& others, const Table& before, const Table& after);

}  // namespace hivemend
