#pragma once

#include "scan/table_scan.h"

namespace hivemend {

/// Walks the warehouse's and each database's root for directories that nothing in the index reaches.
/// A directory that cannot be listed whole is never an orphan: it goes into `not_checked`.
std::vector<Orphan> FindOrphans(const Warehouse& warehouse, std::vector<NotChecked>& not_checked);

}  // namespace hivemend
