#pragma once

#include "model/report.h"

namespace hivemend {

/// Every warning and error of a table, as decisions, in the order in which to take them. docs/reports.md has the
/// method.
std::vector<Priority> RankFindings(const Report& report);

}  // namespace hivemend
