#include "operations/check_tables.h"

#include <algorithm>

#include "base/wording.h"
#include "operations/confirm_findings.h"
#include "operations/follow_downstream.h"
#include "scan/orphans.h"

namespace hivemend {
namespace {

WarehouseFacts ScanWholeWarehouse(const Session& session, const Rules& rules, std::vector<NotChecked>& not_checked) {
  Warehouse& warehouse = *session.warehouse;
  const CatalogInfo& info = warehouse.catalog().Info();
  WarehouseFacts facts{.databases = warehouse.databases(), .now = Now(), .metastore_copied_at = info.copied_at};
  const Result<CatalogHealth> health = warehouse.catalog().Health();
  if (!health) {
    not_checked.push_back({"", "", "orphans and unused rows: " + health.error().message});
    return facts;
  }
  facts.unused_rows = health->unused_rows;
  not_checked.append_range(health->dangling);
  for (const std::string& location : health->dangling_locations) {
    warehouse.index().Protect(warehouse.resolver().Identity(location));
  }
  const bool wanted = session.scan.depth >= Depth::kListing &&
                      std::ranges::any_of(rules, [](const Rule* rule) { return rule->traits.needs_orphans; });
  if (wanted && info.is_governed) {
    not_checked.push_back({"", "", "not searched for orphans: Lake Formation may hide tables from this user"});
  } else if (wanted && info.unknown_locations.empty()) {
    facts.orphans = FindOrphans(warehouse, not_checked);
  } else if (wanted) {
    not_checked.push_back({"", "", "not searched for orphans: " + Listed(info.unknown_locations, 3)});
  }
  return facts;
}

Strings NotLookedAt(const ScanOptions& options) {
  Strings gaps;
  if (!options.filter.empty()) gaps.push_back("partitions outside " + options.filter.text());
  if (options.depth == Depth::kMetastore) gaps.emplace_back("directories and files");
  if (options.depth == Depth::kListing) gaps.emplace_back("what the files hold");
  if (options.sample > 0) gaps.push_back(fmt::format("all but {} of each partition", Count(options.sample, "file")));
  if (options.depth == Depth::kFooters)
    gaps.emplace_back("data beyond footers and first rows, which --depth data decodes");
  return gaps;
}

/// Keeps the caveats that bear on this run.
void NarrowCaveats(const CheckScope& scope, Report& report) {
  std::erase_if(report.caveats, [&](const Caveat& caveat) {
    if (caveat.rule.empty()) return false;
    const auto rule = std::ranges::find(scope.rules, caveat.rule, &Rule::name);
    return rule == scope.rules.end() || ((*rule)->check_table == nullptr && !scope.whole_warehouse);
  });
}

}  // namespace

Report EmptyReport(const Session& session) {
  Report report{.engines_assumed = session.rules.engines_assumed,
                .setting_sources = session.setting_sources,
                .depth = std::string(kDepthNames.at(std::to_underlying(session.scan.depth))),
                .sample = session.scan.sample,
                .not_looked_at = NotLookedAt(session.scan),
                .caveats = session.caveats};
  for (const EngineProfile& engine : session.rules.engines) {
    report.engines.push_back(engine.name);
    if (!engine.tested) report.untested_engines.push_back(engine.name);
    for (const std::string& setting : engine.switches) report.switches.push_back(engine.name + ":" + setting);
  }
  return report;
}

void NoteSkippedDirectories(std::uint64_t count, Report& report) {
  report.directories_skipped = count;
  if (count > 0)
    report.not_looked_at.push_back(
        fmt::format("files appended to or overwritten in place in {} unchanged {}, which --changed-only did not list",
                    Grouped(count), count == 1 ? "directory" : "directories"));
}

void AddOutcomes(std::vector<TableOutcome> outcomes, Report& report) {
  for (TableOutcome& outcome : outcomes) {
    report.tables += outcome.in_scope ? 1 : 0;
    if (outcome.in_scope)
      report.table_summaries.push_back({.name = outcome.table,
                                        .owner = std::move(outcome.owner),
                                        .kind = outcome.kind,
                                        .partitions = outcome.partitions,
                                        .files = outcome.files,
                                        .files_read = outcome.files_read,
                                        .bytes = outcome.bytes,
                                        .written_at = outcome.written_at,
                                        .has_unreported_alarm = outcome.has_unreported_alarm});
    report.partitions += outcome.partitions;
    report.files += outcome.files;
    report.files_read += outcome.files_read;
    if (!HasPlainFiles(outcome.kind)) report.recognised[std::string(NameOf(outcome.kind))].push_back(outcome.table);
    std::ranges::move(outcome.findings, std::back_inserter(report.findings));
    std::ranges::move(outcome.not_checked, std::back_inserter(report.not_checked));
  }
}

Report CheckTables(const Session& session, const CheckScope& scope, ShardResults earlier, PageDetails* details) {
  ScanPass pass(session, scope.tables.size());
  std::vector<TableOutcome> outcomes(scope.tables.size());
  ScanOptions with_pieces = session.scan;
  with_pieces.pieces = &earlier.pieces;
  pass.workers.ForEach(outcomes.size(), [&](std::size_t i) {
    const std::string name = scope.tables[i]->table.FullName();
    const auto done = earlier.outcomes.find(name);
    outcomes[i] = done != earlier.outcomes.end()
                      ? std::move(done->second)
                      : ScanAndCheck({*session.warehouse, with_pieces, pass.workers, pass.progress},
                                     session.RulesFor(name), scope.rules, *scope.tables[i], details != nullptr);
    ++pass.progress.tables;
  });
  for (TableOutcome& outcome : outcomes) {
    for (std::string& target : outcome.link_targets) session.warehouse->index().Protect(std::move(target));
  }
  std::vector<NotChecked> not_checked;
  WarehouseFacts facts =
      scope.whole_warehouse ? ScanWholeWarehouse(session, scope.rules, not_checked) : WarehouseFacts();
  ConfirmFindings(pass.context, session, scope.rules, outcomes, facts.orphans, not_checked);

  Report report = EmptyReport(session);
  NarrowCaveats(scope, report);
  NoteSkippedDirectories(pass.progress.directories_skipped + earlier.directories_skipped, report);
  for (TableOutcome& outcome : outcomes) {
    if (details != nullptr && !outcome.picture.empty()) details->pictures[outcome.table] = std::move(outcome.picture);
  }
  AddOutcomes(std::move(outcomes), report);
  report.not_checked.append_range(not_checked);
  if (scope.whole_warehouse) report.findings.append_range(CheckWarehouse(scope.rules, facts));
  FollowDownstream(pass.context, session, scope, report);
  std::ranges::stable_sort(report.findings, std::greater(), &Finding::severity);
  return report;
}

}  // namespace hivemend
