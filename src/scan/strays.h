#pragma once

#include "scan/parent_listings.h"
#include "scan/table_scan.h"
#include "scan/unchecked_list.h"

namespace hivemend {

/// Walks a partitioned table's directory for data that no partition reaches, and for marks of table formats.
/// `registered` holds the path below the table of every partition there, whether or not a filter chose it.
void FindStrays(const ScanContext& context, const Address& root, ParentListings& parents, Strings registered,
                TableFacts& facts, UncheckedList& unchecked);

}  // namespace hivemend
