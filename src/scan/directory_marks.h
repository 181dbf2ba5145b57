#pragma once

#include "storage/resolver.h"

namespace hivemend {

// What a directory is, by the names and first bytes of what is in it.

/// The table format that a directory with these entries is the root of; empty if none.
Result<std::string_view> FormatAt(const Address& directory, const std::vector<Entry>& entries);

/// The table format that something in the inventory is the mark of; empty if none.
std::string_view FormatWithin(const Inventory& inventory);

/// The first thing that is not plainly a table's data, in words; empty if all is.
Result<std::string> WhatIsNotTableData(const Address& directory, const Inventory& inventory);

}  // namespace hivemend
