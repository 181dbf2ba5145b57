#pragma once

#include "report/overview_report.h"

namespace hivemend {

/// The files of page/, as one.
std::string_view ReportPageTemplate();

/// One file that needs nothing else. `language` is en or zh.
std::string ToHtml(const Report& report, const PageDetails& details, const CommandOptions& options,
                   const std::string& language);

}  // namespace hivemend
