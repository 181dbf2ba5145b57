#pragma once

#include "repair/run_results.h"
#include "report/page.h"

namespace hivemend {

Json ToJson(const RunReport& report);
void WriteRunReport(Page& page, const RunReport& report);
}  // namespace hivemend
