#pragma once

#include "scan/table_scan.h"
#include "scan/unchecked_list.h"

namespace hivemend {

/// A switch without a pause leaves the old files where they were until `purge`. This finds what has been written there
/// since, which is newer than any copy, and gives the names of those directories.
Strings FindLeftDirectories(const ScanContext& context, TableFacts& facts, UncheckedList& unchecked);

}  // namespace hivemend
