#pragma once

#include "model/report.h"

namespace hivemend {

struct SarifRule {
  std::string name;
  std::string summary;
  std::string manual;
};

/// The report as SARIF 2.1.0. What was not checked is a notification, and makes the run unsuccessful.
Json ToSarif(const Report& report, const std::vector<SarifRule>& rules, std::string_view version);

}  // namespace hivemend
