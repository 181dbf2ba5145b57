#include "operations/follow_downstream.h"

#include <algorithm>
#include <set>

#include "operations/table_check.h"
#include "rules/downstream.h"

namespace hivemend {
namespace {

Findings CheckSources(const ScanContext& context, const Session& session, const Strings& tables, Report& report) {
  Findings findings;
  ScanOptions options = context.options;
  options.filter = {};
  for (const std::string& name : StarSourcesOf(tables, session.lineage)) {
    const TableOutline* outline = session.warehouse->Named(name);
    if (outline == nullptr) continue;
    TableOutcome outcome = ScanAndCheck({context.warehouse, options, context.workers, context.progress},
                                        session.RulesFor(name), AllRules(), *outline);
    findings.append_range(outcome.findings);
    report.not_checked.append_range(outcome.not_checked);
  }
  return findings;
}

}  // namespace

void FollowDownstream(const ScanContext& context, const Session& session, const CheckScope& scope, Report& report) {
  const Lineage& lineage = session.lineage;
  for (Finding& finding : report.findings) AddDownstream(finding, lineage, true);
  report.not_checked.append_range(lineage.not_checked());
  std::set<std::string> filled;
  for (const Flow& flow : lineage.flows()) {
    if (!flow.is_view && !flow.target.empty()) filled.insert(flow.target);
  }
  if (filled.empty()) return;

  std::set<std::string> in_scope;
  Strings wanted;
  for (const TableOutline* outline : scope.tables) {
    const std::string& name = *in_scope.insert(outline->table.FullName()).first;
    if (filled.contains(name)) wanted.push_back(name);
  }
  // With every rule run, the tables in scope need no second look.
  const bool has_all = scope.rules.size() == AllRules().size() && context.options.filter.empty();
  if (has_all) wanted.assign(in_scope.begin(), in_scope.end());
  Findings upstream = CheckSources(context, session, wanted, report);
  for (Finding& finding : upstream) AddDownstream(finding, lineage, true);
  std::ranges::copy_if(report.findings, std::back_inserter(upstream),
                       [](const Finding& each) { return !each.backfill.empty(); });

  std::map<std::string, std::optional<Table>> known;
  const TableLookup tables = [&](const std::string& name) -> const Table* {
    const auto [found, is_new] = known.try_emplace(name);
    std::optional<Table>& table = found->second;
    const TableOutline* outline = is_new ? session.warehouse->Named(name) : nullptr;
    if (outline != nullptr) {
      if (Result<Table> read = session.warehouse->catalog().ReadTable(*outline)) table = *std::move(read);
    }
    return table ? &*table : nullptr;
  };
  report.findings.append_range(InheritedFindings(scope.rules, upstream, lineage, tables,
                                                 [&](const std::string& name) { return in_scope.contains(name); }));
}

}  // namespace hivemend
