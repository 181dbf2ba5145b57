#pragma once

#include "model/report.h"

namespace hivemend {

/// Settles the state of each table, and sums up the report. Its baseline and ignores must have been applied.
const Overview& AddOverview(Report& report);

/// The part of a report that is about one team's tables. It needs an overview of its own.
Report PartOfTeam(const Report& report, const std::string& team);

}  // namespace hivemend
