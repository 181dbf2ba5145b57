#pragma once

#include "scan/table_scan.h"
#include "scan/unchecked_list.h"

namespace hivemend {

struct IcebergAudit {
  FormatFaults faults;
  std::uint64_t files = 0;
  std::uint64_t files_read = 0;
};

/// The faults that the table has with the metadata at `pointer`, in its current snapshot. From Depth::kFooters its data
/// files are opened too.
IcebergAudit AuditIceberg(const ScanContext& context, const TableFacts& facts, const std::string& pointer,
                          UncheckedList& unchecked);

}  // namespace hivemend
