#pragma once

#include "model/report.h"
#include "report/overview_report.h"
#include "report/page.h"

namespace hivemend {

struct ReportStyle {
  bool every_note = false;  ///< Otherwise notes collapse to counts.
  CommandOptions command_options;
  std::string repair_command;  ///< Empty if nothing that was found has a repair.
};

/// Engines that do the same share a row.
std::vector<Spans> EngineRows(const Finding& finding);
void WriteFinding(Page& page, const Finding& finding, std::string_view command_options);
void WriteConsumers(Page& page, const std::vector<Consumer>& consumers, std::size_t indent = 0);
void WriteNotChecked(Page& page, const std::vector<NotChecked>& entries);
void WriteCaveats(Page& page, const std::vector<Caveat>& caveats);
void WriteEngines(Page& page, const Report& report);
void WriteReport(Page& page, const Report& report, const ReportStyle& options);

}  // namespace hivemend
