#include "cli/check_run.h"
#include "cli/commands.h"
#include "cli/follow_downstream.h"
#include "cli/output.h"
#include "report/data_text.h"
#include "report/report_json.h"
#include "report/report_text.h"
#include "rules/explanation.h"

namespace hivemend {

Result<ExitCode> ExplainCommand(const Arguments& arguments) {
  HM_ASSIGN(Session session, Session::Open(arguments));
  HM_ASSIGN(const TableOutline* const outline, session.warehouse->Find(arguments.subjects[0]));
  HM_TRY(session.CheckFilter({outline}));
  HM_ASSIGN(const Table table, session.warehouse->catalog().ReadTable(*outline));
  const std::size_t rows = arguments.rows.value_or(2);
  session.scan.sample_every_layout = rows > 0;
  session.rules.samples = rows > 0;

  Workers workers(session.jobs);
  ScanProgress progress;
  const ScanContext context{*session.warehouse, session.scan, workers, progress};
  const TableFacts facts = ScanTable(context, table, *outline);
  const RuleOptions options = session.RulesFor(table.FullName());
  const TableCase subject(facts, options);
  Json explanation = Explain(subject, rows);
  Report report = EmptyReport(session);
  report.findings = table.problem.empty() ? CheckTable(AllRules(), subject) : Findings();
  report.not_checked = facts.not_checked;
  FollowDownstream(context, session, {{outline}, AllRules()}, report);
  const std::vector<Consumer> consumers = session.lineage.ConsumersOf(table.FullName());
  std::erase_if(report.caveats, [](const Caveat& caveat) { return !caveat.rule.empty(); });

  const auto as_json = [&] {
    const Json checked = ToJson(report);
    for (const char* key :
         {"engines", "untested_engines", "switches", "switch_sources", "findings", "not_checked", "caveats"})
      explanation.Set(key, checked[key]);
    return explanation.Set("consumers", ToJson(consumers));
  };
  HM_TRY(Emit(arguments, as_json, [&](Page& page) {
    WriteExplanation(page, explanation);
    WriteConsumers(page, consumers);
    for (Finding& finding : report.findings) {
      if (finding.command.starts_with("hivemend explain")) finding.command.clear();
      finding.consumers.clear();
      WriteFinding(page, finding, arguments.connection_options);
    }
    WriteNotChecked(page, report.not_checked);
    WriteCaveats(page, report.caveats);
    WriteEngines(page, report);
  }));
  return ExitCode::kClean;
}

}  // namespace hivemend
