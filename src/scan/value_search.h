#pragma once

#include "scan/table_scan.h"
#include "scan/unchecked_list.h"

namespace hivemend {

/// Whether a new layout's files must all be remembered for the search below.
bool IsSearched(const Layout& layout, const Table& table, Depth depth);

/// Looks in every such file for values that a chosen engine misreads: among the lowest and highest that its footer
/// gives or, at `--depth data`, in every row.
void SearchValues(const ScanContext& context, TableFacts& facts, UncheckedList& unchecked);

}  // namespace hivemend
