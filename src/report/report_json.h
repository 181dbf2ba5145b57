#pragma once

#include "model/answer.h"
#include "model/report.h"

namespace hivemend {

/// Of reports, which users keep as baselines.
inline constexpr int kReportFormatVersion = 1;

Json ToJson(const Finding& finding);
Json ToJson(const NotChecked& entry);
Json ToJson(const Report& report);
Json ToJson(const Answer& answer);

/// Reads a report back, with the findings that its own baseline held back among the rest: reports can be chained.
Result<Report> ReportFromJson(const Json& json);

}  // namespace hivemend
