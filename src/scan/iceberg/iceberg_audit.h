#pragma once

#include "scan/table_scan.h"
#include "scan/unchecked_list.h"

namespace hivemend {

/// The faults that the table has with the metadata at `pointer`, in its current snapshot. From Depth::kFooters its data
/// files are opened too.
FormatFaults AuditIceberg(const ScanContext& context, const TableFacts& facts, const std::string& pointer,
                          UncheckedList& unchecked);

}  // namespace hivemend
