#include "operations/explain.h"

#include "cli/command.h"
#include "report/data_text.h"
#include "report/report_json.h"
#include "report/report_text.h"
#include "report/timeline_report.h"
#include "rules/registry.h"

namespace hivemend {

namespace {

Json ExplainJson(const ExplainResult& result) {
  const Json checked = ToJson(result.report);
  Json json = result.explanation;
  for (const char* key :
       {"engines", "untested_engines", "switches", "switch_sources", "findings", "not_checked", "caveats"})
    json.Set(key, checked[key]);
  return json.Set("consumers", ToJson(result.consumers)).Set("timeline", ToJson(result.timeline));
}

void WriteExplained(Page& page, const ExplainResult& result, const std::string& connection_text) {
  WriteExplanation(page, result.explanation);
  WriteTimeline(page, result.timeline);
  WriteConsumers(page, result.consumers);
  for (Finding finding : result.report.findings) {
    if (finding.command == ExplainCommandFor(finding.table)) finding.command.clear();
    finding.consumers.clear();
    WriteFinding(page, finding, connection_text);
  }
  WriteNotChecked(page, result.report.not_checked);
  WriteCaveats(page, result.report.caveats);
  WriteEngines(page, result.report);
}

class ExplainCommand : public Command {
 public:
  ExplainCommand()
      : Command(
            "explain", "Show a table's metastore, files and engines side by side",
            {Uses::kMetastore, Uses::kFiles, Uses::kEngines, Uses::kReport, Uses::kScan, Uses::kSql, Uses::kHistory}) {
    AddTableOperand();
    options.Add({"--rows", "N", "Sample rows to show of each layout; 2 by default"},
                Target::WholeIn(request_.rows, 0, INT64_MAX));
  }

  Result<ExitCode> Run() override {
    request_.scan = scan;
    HM_ASSIGN(const ExplainResult result, RunExplain(connection, request_, terminal));
    HM_TRY(output.Emit([&] { return ExplainJson(result); },
                       [&](Page& page) { WriteExplained(page, result, ConnectionText()); }));
    return ExitCode::kClean;
  }

 private:
  ExplainRequest request_;
};

}  // namespace

std::unique_ptr<Command> MakeExplainCommand() { return std::make_unique<ExplainCommand>(); }

}  // namespace hivemend
