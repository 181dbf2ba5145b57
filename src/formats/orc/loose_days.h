#pragma once

#include "formats/orc/stripes.h"

namespace hivemend {

// Iceberg's Java reader turns a filter's day into a Julian one before it asks ORC's statistics. Bounds before 1582 must
// therefore reach further than the two calendars differ, or it skips rows that match.

/// A column's statistics with such bounds. Those of any other type than date come back as they are.
std::string WithLooseDays(std::string_view statistics);

/// The same for each entry of a row index, which is given and returned as it is stored.
Result<std::string> IndexWithLooseDays(const OrcStream& index, const OrcFooter& summary);

}  // namespace hivemend
