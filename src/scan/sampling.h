#pragma once

#include "scan/table_scan.h"
#include "scan/unchecked_list.h"

namespace hivemend {

/// Reads the first rows of the example files of each layout that metadata cannot judge: files without names, and
/// conversions whose harm depends on the values.
void SampleValues(const ScanContext& context, TableFacts& facts, UncheckedList& unchecked);

/// To show: gives each layout that has no rows yet those of one file.
void SampleForShow(const Resolver& resolver, TableFacts& facts);

}  // namespace hivemend
