#include "cli/check_run.h"

#include <algorithm>
#include <array>

#include "cli/progress_bar.h"
#include "scan/orphans.h"

namespace hivemend {
namespace {

struct TableOutcome {
  bool in_scope = true;
  TableKind kind = TableKind::kPlain;
  std::uint64_t partitions = 0;
  std::uint64_t files = 0;
  Findings findings;
  std::vector<NotChecked> not_checked;
  Strings link_targets;
};

TableOutcome CheckOne(const Session& session, const ScanContext& context, const Rules& rules,
                      const TableOutline& outline) {
  const Result<Table> table = session.warehouse->catalog().ReadTable(outline);
  if (!table) return {.not_checked = {{outline.table.FullName(), "", table.error().message}}};
  if (!session.scan.filter.AppliesTo(table->keys())) return {.in_scope = false};
  TableFacts facts = ScanTable(context, *table, outline);
  if (!session.scan.filter.empty() && facts.partitions.empty() && facts.strays.empty())
    return {.in_scope = false, .not_checked = facts.not_checked};
  return {.kind = facts.kind,
          .partitions = table->IsPartitioned() ? facts.partitions.size() : 0,
          .files = facts.Totals().files,
          .findings = table->problem.empty() ? CheckTable(rules, TableCase(facts, session.rules)) : Findings(),
          .not_checked = std::move(facts.not_checked),
          .link_targets = std::move(facts.link_targets)};
}

void CheckWholeWarehouse(const Session& session, const Rules& rules, Report& report) {
  Warehouse& warehouse = *session.warehouse;
  WarehouseFacts facts{
      .databases = warehouse.databases(), .now = Now(), .metastore_copied_at = warehouse.catalog().Info().copied_at};
  const Result<CatalogHealth> health = warehouse.catalog().Health();
  if (!health) return report.not_checked.push_back({"", "", "orphans and unused rows: " + health.error().message});
  facts.unused_rows = health->unused_rows;
  report.not_checked.append_range(health->dangling);
  for (const std::string& location : health->dangling_locations)
    warehouse.index().Protect(warehouse.resolver().Identity(location));
  if (session.scan.depth >= Depth::kListing && std::ranges::contains(rules, "orphan-data", &Rule::name)) {
    facts.orphans = FindOrphans(warehouse, report.not_checked);
  }
  report.findings.append_range(CheckWarehouse(rules, facts));
}

}  // namespace

Report EmptyReport(const Session& session) {
  Report report{.engines_assumed = session.rules.engines_assumed,
                .depth = std::array{"metastore", "listing", "footers"}.at(std::to_underlying(session.scan.depth))};
  for (const EngineProfile& engine : session.rules.engines) {
    report.engines.push_back(engine.name);
    if (!engine.tested) report.untested_engines.push_back(engine.name);
    for (const std::string& setting : engine.switches) report.switches.push_back(engine.name + ":" + setting);
  }
  return report;
}

Report RunCheck(const Session& session, const CheckScope& scope) {
  Workers workers(session.jobs);
  ScanProgress progress;
  const ProgressBar bar(progress, scope.tables.size());
  const ScanContext context{*session.warehouse, session.scan, workers, progress};
  std::vector<TableOutcome> outcomes(scope.tables.size());
  workers.ForEach(outcomes.size(), [&](std::size_t i) {
    try {
      outcomes[i] = CheckOne(session, context, scope.rules, *scope.tables[i]);
    } catch (const std::exception& error) {  // Such as running out of memory: one table must not cost the night's run.
      outcomes[i].not_checked = {
          {scope.tables[i]->table.FullName(), "", fmt::format("an unexpected failure: {}", error.what())}};
    }
    ++progress.tables;
  });

  Report report = EmptyReport(session);
  for (std::size_t i = 0; i < outcomes.size(); ++i) {
    TableOutcome outcome = std::move(outcomes[i]);
    report.tables += outcome.in_scope ? 1 : 0;
    report.partitions += outcome.partitions;
    report.files += outcome.files;
    if (!HasPlainFiles(outcome.kind))
      report.recognised[std::string(NameOf(outcome.kind))].push_back(scope.tables[i]->table.FullName());
    std::ranges::move(outcome.findings, std::back_inserter(report.findings));
    std::ranges::move(outcome.not_checked, std::back_inserter(report.not_checked));
    for (std::string& target : outcome.link_targets) session.warehouse->index().Protect(std::move(target));
  }
  if (scope.whole_warehouse) CheckWholeWarehouse(session, scope.rules, report);
  std::ranges::stable_sort(report.findings, std::greater(), &Finding::severity);
  return report;
}

}  // namespace hivemend
