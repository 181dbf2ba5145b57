#pragma once

#include "model/facts.h"
#include "repair/plan.h"

namespace hivemend {

/// What a plan keeps of a listing. Empty for a directory that was not listed.
std::string ListingMark(const DirectoryFacts& directory);
/// Adds the table, its partitions and their listings.
void AddPreconditions(const TableFacts& facts, Preconditions& preconditions);

}  // namespace hivemend
