#pragma once

#include "rules/table_case.h"

namespace hivemend {

/// Adds a row that a statement changes, as one of the finding's engines returns it before and after.
void AddSampleRow(Finding& finding, const TableFacts& before, const TableFacts& after, const Engines& engines);

}  // namespace hivemend
