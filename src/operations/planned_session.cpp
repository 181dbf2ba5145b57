#include "operations/planned_session.h"

#include <algorithm>

#include "host/local_file.h"
#include "operations/scanned_warehouse_view.h"
#include "operations/table_check.h"
#include "repair/plan/planning.h"
#include "repair/plan_json.h"

namespace hivemend {

Result<PlanFile> LoadPlan(const std::string& path) {
  HM_ASSIGN(std::string text, ReadTextFile(path));
  Result<Plan> plan = Json::Parse(text).and_then(PlanFromJson);
  if (!plan) return Within("cannot use the plan " + path, plan.error());
  return PlanFile{*std::move(plan), std::move(text)};
}

Strings TablesOf(const Plan& plan, bool only_rewritten) {
  Strings names;
  for (const PlannedTable& table : plan.tables) {
    if (table.rewrite || !only_rewritten) names.push_back(table.name);
  }
  return names;
}

ScanRequest AsPlanned(const Plan& plan, const Strings& tables) {
  return {.tables = tables,
          .partitions = plan.partition_filter,
          .depth = DepthNamed(plan.depth),
          .engines = plan.engines,
          .switches = plan.switches};
}

namespace {

Result<Findings> UnexpectedFindings(const Connection& connection, const Plan& plan, const Strings& tables,
                                    Observer& observer) {
  Findings findings;
  if (tables.empty()) return findings;
  HM_ASSIGN(const Session session, Session::Open(connection, AsPlanned(plan, tables), {.only_around = true}, observer));
  ScanPass pass(session, tables.size());
  for (const PlannedTable& table : plan.tables) {
    const TableOutline* outline = session.warehouse->Named(table.NameAfter());
    if (outline == nullptr || !Contains(tables, table.NameAfter())) continue;
    for (Finding& finding : ScanAndCheck(pass.context, session.rules, AllRules(), *outline).findings) {
      if (finding.severity > Severity::kNote && !Contains(table.remaining, finding.rule))
        findings.push_back(std::move(finding));
    }
  }
  return findings;
}

}  // namespace

void CheckAfterwards(const Connection& connection, const Plan& plan, RunReport& report, Observer& observer) {
  std::set<std::string_view> finished;
  for (const TableResult& table : report.tables) {
    if (table.status == run_status::kDone) finished.insert(table.table);
  }
  Strings done;
  for (const PlannedTable& table : plan.tables) {
    if (finished.contains(table.name)) done.push_back(table.NameAfter());
  }
  const Result<Findings> found = UnexpectedFindings(connection, plan, done, observer);
  report.unexpected = found.value_or(Findings());
  if (!found) report.advice.push_back("The tables could not be checked afterwards: " + found.error().message);
  if (!report.unexpected.empty())
    report.advice.emplace_back("The check afterwards found what the plan did not foresee.");
}

Status WithTodaysDraft(const Connection& connection, ScanRequest request, Observer& observer,
                       const std::function<Status(const ScanContext&, Draft&)>& use) {
  const std::string table = request.tables.at(0);
  request.depth = Depth::kFooters;  // Even if the plan read no file.
  HM_ASSIGN(const Session session,
            Session::Open(connection, request, {.lineage = !request.consumers.empty(), .only_around = true}, observer));
  HM_ASSIGN(const TableOutline* const outline, session.warehouse->Find(table));
  HM_ASSIGN(const Table record, session.warehouse->catalog().ReadTable(*outline));
  ScanPass pass(session, 1);
  const ScanContext& context = pass.context;
  const TableFacts facts = ScanThoroughly(context, record, *outline);
  if (!facts.not_checked.empty())
    return Invalid("not all of today's files can be read: {}", facts.not_checked[0].reason);
  const ScannedWarehouseView warehouse_view(session, false);
  Draft draft(warehouse_view, facts, session.RulesFor(table));
  return use(context, draft);
}

}  // namespace hivemend
