#pragma once

#include "repair/run_results.h"
#include "report/run_report.h"

namespace hivemend {

Json ToJson(const RehearsalReport& report);
void WriteRehearsal(Page& page, const RehearsalReport& report, std::string_view connection_options);

}  // namespace hivemend
