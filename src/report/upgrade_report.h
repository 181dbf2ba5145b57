#pragma once

#include "model/upgrade_report.h"
#include "report/page.h"

namespace hivemend {

// `command_options` are appended to each suggested command, so that it runs as printed.

Json ToJson(const UpgradeReport& report, const std::string& command_options);
void WriteUpgrade(Page& page, const UpgradeReport& report, const std::string& command_options);
std::string UpgradeHtml(const UpgradeReport& report, const std::string& command_options);

}  // namespace hivemend
