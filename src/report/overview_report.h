#pragma once

#include "model/report.h"
#include "report/page.h"

namespace hivemend {

/// What makes a suggested command run as it is printed.
struct CommandOptions {
  std::string connection;
  std::string for_plans;  ///< The engines, unless `connection` or the configuration names them.
};

/// The options that name the report's engines and their settings.
std::string EngineOptionsOf(const Report& report);

/// `status`, `reason`, `flag` and `commands`. Null for a note, and for a finding of a preview.
Json RepairJson(const Report& report, const Finding& finding, const CommandOptions& options);

Json ToJson(const StateCounts& counts);
/// Adds `do_first`, `databases`, `teams` and `tables_by_state`.
void AddOverviewJson(const Report& report, const Overview& overview, Json& json);

/// The tables by state, and what the report hides.
void WriteHeadline(Page& page, const Report& report, const Overview& overview);
/// That, then what to do first and who should do it.
void WriteOverview(Page& page, const Report& report, const Overview& overview, const CommandOptions& options);

}  // namespace hivemend
