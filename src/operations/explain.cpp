#include "operations/explain.h"

#include "operations/follow_downstream.h"
#include "operations/state_directory.h"
#include "rules/explanation.h"
#include "rules/timeline.h"

namespace hivemend {

namespace {

/// Most who explain a table have no journal.
std::vector<TableEvent> RunsOn(const Connection& connection, const Warehouse& warehouse, const std::string& table) {
  std::vector<TableEvent> events;
  const Result<Journal> journal = OpenJournal(connection, Journal::Use::kRead);
  for (const RunRecord& run : journal.and_then(&Journal::Runs).value_or({})) {
    if (run.changes == 0 || !run.metastore.IsSameAs(NameOf(warehouse.source())) ||
        !journal->HasTouched(run.id, table).value_or(false))
      continue;
    const Attempt& first = run.attempts.at(0);
    events.push_back({first.began_at, table,
                      fmt::format("hivemend {} {}, by {}", run.undoes.empty() ? "run" : "undo", run.id, first.who)});
  }
  return events;
}

}  // namespace

Result<ExplainResult> RunExplain(const Connection& connection, const ExplainRequest& request, Observer& observer) {
  HM_ASSIGN(Session session,
            Session::Open(connection, request.scan, {.lineage = true, .events = true, .only_around = true}, observer));
  HM_ASSIGN(const TableOutline* const outline, session.warehouse->Find(request.scan.tables.at(0)));
  HM_TRY(session.CheckFilter({outline}));
  HM_ASSIGN(const Table table, session.warehouse->catalog().ReadTable(*outline));
  session.scan.sample_every_layout = session.rules.samples = request.rows > 0;
  HM_ASSIGN(const CatalogHistory history, session.UseEventsOf({table.FullName()}));
  ScanPass pass(session, 1);
  const TableFacts facts = ScanTable(pass.context, table, *outline);
  const RuleOptions options = session.RulesFor(table.FullName());
  const TableCase subject(facts, options);

  Report report = EmptyReport(session);
  report.findings = table.problem.empty() ? CheckTable(AllRules(), subject) : Findings();
  report.not_checked = facts.not_checked;
  report.not_checked.append_range(subject.Unknowns());
  FollowDownstream(pass.context, session, {{outline}, AllRules()}, report);
  std::erase_if(report.caveats, [](const Caveat& caveat) { return !caveat.rule.empty(); });

  Timeline timeline =
      TimelineOf(subject, report.findings, history, RunsOn(connection, *session.warehouse, table.FullName()));
  if (timeline.broke_at != 0) {
    HM_ASSIGN(const std::vector<TableEvent> stamps,
              session.warehouse->StampsWithin(timeline.broke_at - kSameChangeSeconds,
                                              timeline.broke_at + kSameChangeSeconds));
    timeline.changed_with_it = ChangedWith(table.FullName(), timeline.broke_at, stamps, history);
  }
  return ExplainResult{Explain(subject, request.rows), std::move(report), std::move(timeline),
                       session.lineage.ConsumersOf(table.FullName())};
}

}  // namespace hivemend
