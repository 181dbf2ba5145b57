#include "cli/planned_session.h"

#include <algorithm>

#include "cli/progress_bar.h"
#include "cli/real_surroundings.h"
#include "cli/table_check.h"
#include "cli/text_file.h"
#include "repair/plan/planning.h"
#include "report/plan_json.h"

namespace hivemend {

Result<Plan> LoadPlan(const Arguments& arguments, std::string& text) {
  HM_ASSIGN(text, ReadTextFile(arguments.subjects[0]));
  Result<Plan> plan = Json::Parse(text).and_then(PlanFromJson);
  return plan ? plan : Within(fmt::format("cannot {} {}", arguments.command, arguments.subjects[0]), plan.error());
}

Strings TablesOf(const Plan& plan, bool only_rewritten) {
  Strings names;
  for (const PlannedTable& table : plan.tables) {
    if (table.rewrite || !only_rewritten) names.push_back(table.name);
  }
  return names;
}

Result<Session> OpenAsPlanned(Arguments arguments, const Plan& plan, const Strings& tables) {
  arguments.subjects = tables;
  arguments.engines = plan.engines;
  arguments.switches = plan.switches;
  arguments.depth = plan.depth;
  arguments.partitions = plan.partition_filter;
  arguments.sql_directories.clear();
  return Session::Open(arguments);
}

namespace {

Result<Findings> UnexpectedFindings(const Arguments& arguments, const Plan& plan, const Strings& tables) {
  Findings findings;
  if (tables.empty()) return findings;
  HM_ASSIGN(const Session session, OpenAsPlanned(arguments, plan, tables));
  Workers workers(session.jobs);
  ScanProgress progress;
  for (const PlannedTable& table : plan.tables) {
    const TableOutline* outline = session.warehouse->Named(table.NameAfter());
    if (outline == nullptr || !Contains(tables, table.NameAfter())) continue;
    for (Finding& finding :
         ScanAndCheck({*session.warehouse, session.scan, workers, progress}, session.rules, AllRules(), *outline)
             .findings) {
      if (finding.severity > Severity::kNote && !Contains(table.remaining, finding.rule))
        findings.push_back(std::move(finding));
    }
  }
  return findings;
}

}  // namespace

void CheckAfterwards(const Arguments& arguments, const Plan& plan, RunReport& report) {
  Strings done;
  for (const TableResult& table : report.tables) {
    if (table.status == run_status::kDone)
      done.push_back(std::ranges::find(plan.tables, table.table, &PlannedTable::name)->NameAfter());
  }
  const Result<Findings> found = UnexpectedFindings(arguments, plan, done);
  report.unexpected = found.value_or(Findings());
  if (!found) report.advice.push_back("The tables could not be checked afterwards: " + found.error().message);
  if (!report.unexpected.empty())
    report.advice.emplace_back("The check afterwards found what the plan did not foresee.");
}

Status WithTodaysDraft(const Arguments& arguments, const Plan& plan, const std::string& table,
                       const std::function<Status(const ScanContext&, Draft&)>& use) {
  HM_ASSIGN(Session session, OpenAsPlanned(arguments, plan, {table}));
  session.scan.depth = Depth::kFooters;  // Even if the plan read no file.
  HM_ASSIGN(const TableOutline* const outline, session.warehouse->Find(table));
  HM_ASSIGN(const Table record, session.warehouse->catalog().ReadTable(*outline));
  Workers workers(session.jobs);
  ScanProgress progress;
  const ProgressBar bar(progress, 1);
  const ScanContext context{*session.warehouse, session.scan, workers, progress};
  const TableFacts facts = ScanThoroughly(context, record, *outline);
  if (!facts.not_checked.empty())
    return Invalid("not all of today's files can be read: {}", facts.not_checked[0].reason);
  const RealSurroundings surroundings(session, false);
  Draft draft(surroundings, facts, session.RulesFor(table));
  return use(context, draft);
}

}  // namespace hivemend
