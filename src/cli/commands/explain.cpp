#include "cli/check_run.h"
#include "cli/commands/commands.h"
#include "cli/follow_downstream.h"
#include "cli/output.h"
#include "cli/state_directory.h"
#include "report/data_text.h"
#include "report/report_json.h"
#include "report/report_text.h"
#include "report/timeline_report.h"
#include "rules/explanation.h"
#include "rules/timeline.h"

namespace hivemend {

namespace {

/// Most who explain a table have no journal.
std::vector<TableEvent> RunsOn(const Arguments& arguments, const Warehouse& warehouse, const std::string& table) {
  std::vector<TableEvent> events;
  const Result<Journal> journal = OpenJournal(arguments, Journal::Use::kRead);
  for (const RunRecord& run : journal.and_then(&Journal::Runs).value_or({})) {
    if (run.changes == 0 || !run.metastore.IsSameAs(NameOf(warehouse.source())) ||
        !journal->HasTouched(run.id, table).value_or(false))
      continue;
    const Sitting& first = run.sittings.at(0);
    events.push_back({first.began_at, table,
                      fmt::format("hivemend {} {}, by {}", run.undoes.empty() ? "run" : "undo", run.id, first.who)});
  }
  return events;
}

}  // namespace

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

  HM_ASSIGN(const CatalogHistory history, session.warehouse->catalog().History());
  const Timeline timeline =
      TimelineOf(subject, report.findings, history, RunsOn(arguments, *session.warehouse, table.FullName()));
  const auto as_json = [&] {
    const Json checked = ToJson(report);
    for (const char* key :
         {"engines", "untested_engines", "switches", "switch_sources", "findings", "not_checked", "caveats"})
      explanation.Set(key, checked[key]);
    return explanation.Set("consumers", ToJson(consumers)).Set("timeline", ToJson(timeline));
  };
  HM_TRY(Emit(arguments, as_json, [&](Page& page) {
    WriteExplanation(page, explanation);
    WriteTimeline(page, timeline);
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
