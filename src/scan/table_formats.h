#pragma once

#include "scan/table_scan.h"
#include "scan/unchecked_list.h"

namespace hivemend {

/// A format that keeps its own record of a table's files.
struct TableFormat {
  TableKind kind;

  /// Adds what its records and files show to the facts of a table.
  void (&examine)(const ScanContext& context, TableFacts& facts, UncheckedList& unchecked);
};

/// Null for a kind that is none.
const TableFormat* TableFormatOf(TableKind kind);

}  // namespace hivemend
