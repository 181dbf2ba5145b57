#pragma once

#include "base/json.h"
#include "repair/run_results.h"
#include "report/page.h"

namespace hivemend {

Json ToJson(const PurgeReport& report);
void WritePurgeReport(Page& page, const PurgeReport& report);

}  // namespace hivemend
