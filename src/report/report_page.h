#pragma once

#include <map>

#include "model/report.h"

namespace hivemend {

/// What only the HTML report shows of a table that has findings.
struct TablePortrait {
  std::string owner;
  std::string picture;  ///< JSON, as PictureOf gives it; empty for none.
};

using Portraits = std::map<std::string, TablePortrait>;

/// The text of report_page.html.
std::string_view ReportPageTemplate();

/// One file that needs nothing else. `fixes` has a command for some findings, by their ids, and `rules` a summary of
/// each.
std::string ToHtml(const Report& report, const Portraits& tables, const Json& fixes, const Json& rules);

}  // namespace hivemend
