#pragma once

#include "report/page.h"

namespace hivemend {

// Each renders the JSON that its command prints, so the two forms cannot disagree.

void WriteInspection(Page& page, const Json& inspection);
void WriteAnswer(Page& page, const Json& answer, std::string_view engine);
void WriteExplanation(Page& page, const Json& explanation);

}  // namespace hivemend
