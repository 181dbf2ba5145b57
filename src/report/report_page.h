#pragma once

#include <map>

#include "model/report.h"

namespace hivemend {

/// The text of report_page.html.
std::string_view ReportPageTemplate();

/// One file that needs nothing else. `fixes` has a command for some findings, by their ids, and `rules` a summary of
/// each.
std::string ToHtml(const Report& report, const TableDetails& tables, const Json& fixes, const Json& rules);

}  // namespace hivemend
