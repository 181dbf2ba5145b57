#pragma once

#include "scan/warehouse.h"

namespace hivemend {

/// Of all in the metastore that a table's findings rest on, whatever ids its rows have.
Result<std::uint64_t> Fingerprint(const Warehouse& warehouse, const TableOutline& outline, bool only_names = false);

}  // namespace hivemend
