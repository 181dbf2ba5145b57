#pragma once

#include <string_view>
#include <vector>

#include "catalog/copy/copy_tables.h"

namespace hivemend {

/// Splits a row of PostgreSQL's COPY text format. The cells point into `line`, which is unescaped in place.
void SplitCopyLine(std::string& line, std::vector<Cell>& cells);

}  // namespace hivemend
