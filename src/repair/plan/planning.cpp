#include "repair/plan/planning.h"

#include <algorithm>
#include <mutex>

#include "base/fatal.h"
#include "base/wording.h"
#include "repair/move_safety.h"
#include "repair/plan/back_end_limits.h"
#include "repair/plan/compacting.h"
#include "repair/plan/migrating.h"
#include "repair/plan/migration_gate.h"
#include "repair/plan/renaming.h"
#include "repair/plan/repairs.h"
#include "repair/plan/table_summary.h"
#include "rules/cure.h"
#include "rules/table_case.h"
#include "types/datetime.h"

namespace hivemend {
namespace {

struct Repair {
  void (*plan)(TablePlanner&);
  Strings rules;
};

/// The table's columns come first, since partitions that are registered take them.
const std::vector<Repair>& Repairs() {
  static const std::vector<Repair> repairs{
      {RepairSparkPath, {"path-location-split"}},
      {RepairMissing, {"location-missing"}},
      {RepairProperty, {}},
      {RepairLostDecimals, {}},
      {RepairColumnOrder, {"column-misbound", "values-shifted", "column-index-broken"}},
      {RepairStalePartitions, {"partition-columns-stale"}},
      {RepairSparkSchema, {"spark-schema-stale"}},
      {RepairColumnsProperty, {"columns-property-conflict"}},
      {RepairByRewrite, {"column-reads-null", "type-mismatch", "orc-decimal-lost", "engine-cannot-read"}},
      {RepairUnregistered, {"partition-unregistered"}},
      {RepairStatistics, {"stats-stale"}},
      {RepairIcebergPointer, {"iceberg-metadata-broken"}}};
  return repairs;
}

/// Null for a rule that has none.
const Repair* RepairOf(const std::string& rule) {
  const auto found =
      std::ranges::find_if(Repairs(), [&](const Repair& repair) { return Contains(repair.rules, rule); });
  return found == Repairs().end() ? nullptr : &*found;
}

/// One rewrite, or one reason against it, answers for all of these.
bool IsOfColumns(const std::string& rule) {
  const Repair* repair = RepairOf(rule);
  return repair != nullptr &&
         std::ranges::contains(std::array{RepairColumnOrder, RepairStalePartitions, RepairByRewrite}, repair->plan);
}

/// One table's part of a plan.
struct Share {
  std::optional<PlannedTable> table;
  std::vector<PlanStep> steps;
  std::vector<Declined> declined;
  bool has_note_left = false;
  Strings left_alone;
  std::optional<MigrationVerdict> verdict;

  static Share Of(TablePlanner& planner) {
    if (planner.steps.empty()) return {.declined = std::move(planner.declined)};
    PlannedTable planned = Summarised(planner);
    const Status quiet = CheckQuiet(planner.context.scan.warehouse.resolver(), planned,
                                    planner.context.options.quiet_seconds.value_or(0));
    if (quiet) return {std::move(planned), std::move(planner.steps), std::move(planner.declined)};
    planner.declined.insert(planner.declined.begin(), {planned.name, planner.steps[0].rule, quiet.error().message});
    return {.declined = std::move(planner.declined)};
  }

  void DeclineUnrepaired(const PlanOptions& options, const Finding& finding) {
    const bool has_reason =
        std::ranges::any_of(declined, [&](const Declined& each) { return AnswersFor(each, finding); });
    if (finding.severity == Severity::kNote || !IsWanted(options, finding) || has_reason) return;
    declined.push_back({finding.table, finding.rule,
                        fmt::format("{}. hivemend has no safe repair for this. {}", finding.message, finding.next_step),
                        finding.partitions, finding.partition_count});
  }

  void MoveInto(Plan& plan) {
    if (table) plan.tables.push_back(*std::move(table));
    for (PlanStep& step : steps) {
      step.id = static_cast<int>(plan.steps.size()) + 1;
      plan.steps.push_back(std::move(step));
    }
    std::ranges::move(declined, std::back_inserter(plan.declined));
    plan.notes_left += has_note_left ? 1 : 0;
    constexpr std::size_t kMaxLeftAlone = 10;
    plan.left_alone.append_range(left_alone);
    plan.left_alone.resize(std::min(plan.left_alone.size(), kMaxLeftAlone));
  }
};

void PutOffUntilMerged(TablePlanner& planner, Findings& findings) {
  std::erase_if(findings, [&](const Finding& each) {
    if (each.rule == "path-location-split" || !HasRepair(each)) return false;
    const bool is_settled =
        each.rule == "stats-stale" && !planner.scanned.table.IsPartitioned() && !planner.steps.empty();
    if (is_settled) planner.MarkRepaired(each);
    if (!is_settled && each.severity > Severity::kNote && IsWanted(planner.context.options, each))
      planner.Decline(each.rule, "plan again after `path` and LOCATION are merged");
    return true;
  });
}

/// Plans one table that the user named, by `work`.
Status PlanNamed(const PlanContext& context, const std::string& name, const std::function<void(TablePlanner&)>& work,
                 Plan& plan) {
  HM_ASSIGN(const TableOutline* const outline, context.scan.warehouse.Find(name));
  HM_ASSIGN(const Table table, context.scan.warehouse.catalog().ReadTable(*outline));
  TablePlanner planner(context, ScanThoroughly(context.scan, table, *outline));
  table.problem.empty() ? work(planner) : planner.Decline("", table.problem);
  Share::Of(planner).MoveInto(plan);
  ++context.scan.progress.tables;
  plan.privileges = PrivilegesFor(plan);
  return {};
}

/// Empty for a finding that is declined, and for a note that the user has not asked about.
std::string WhyLeftAlone(const PlanOptions& options, const Finding& finding) {
  const bool is_note = finding.severity == Severity::kNote;
  if (IsWanted(options, finding))
    return !is_note             ? ""
           : HasRepair(finding) ? "it does no harm today, and no step would end it"
                                : "it does no harm today, and has no repair";
  if (is_note) return "";
  return IsIgnored(options.ignores, finding.table, finding.rule) ? "hivemend.toml ignores it"
                                                                 : "--rule or --skip-rule leaves it out";
}

Share RepairTable(const PlanContext& context, const TableOutline& outline, std::mutex& one_at_a_time) {
  const std::string name = outline.table.FullName();
  const Result<Table> table = context.scan.warehouse.catalog().ReadTable(outline);
  if (!table) return {.declined = {{name, "", "it could not be read: " + table.error().message}}};
  if (!context.scan.options.filter.AppliesTo(table->keys())) return {};
  TableFacts facts = ScanTable(context.scan, *table, outline);
  Findings findings =
      table->problem.empty() ? CheckTable(AllRules(), TableCase(facts, context.options_for(name))) : Findings();
  const auto is_due = [&](const Finding& finding) { return HasRepair(finding) && IsWanted(context.options, finding); };
  Share share;
  if (std::ranges::any_of(findings, is_due) || (!context.options.stated_orders.empty() && table->problem.empty())) {
    facts = {.not_checked = std::move(facts.not_checked)};
    TableFacts thorough = ScanThoroughly(context.scan, *table, outline);
    const std::scoped_lock lock(one_at_a_time);  // The surroundings are not for threads to share.
    TablePlanner planner(context, std::move(thorough));
    findings = PlanEachRepair(planner);
    share = Share::Of(planner);
  }
  const PlanOptions with_notes{
      .rules = context.options.rules, .repairs_notes = true, .ignores = context.options.ignores};
  for (const Finding& finding : findings) {
    share.DeclineUnrepaired(context.options, finding);
    if (const std::string why = WhyLeftAlone(context.options, finding); !why.empty())
      share.left_alone.push_back(
          fmt::format("{} keeps its {} {}: {}", name, NameOf(finding.severity), finding.rule, why));
    share.has_note_left =
        share.has_note_left || (HasRepair(finding) && !is_due(finding) && IsWanted(with_notes, finding));
  }
  if (!facts.not_checked.empty() && share.declined.empty() && !IsIgnored(context.options.ignores, name, ""))
    share.declined.push_back({name, "", "not all of it could be checked: " + facts.not_checked[0].reason});
  return share;
}

Share CompactTable(const PlanContext& context, const TableOutline& outline, std::int64_t quiet_seconds,
                   std::mutex& one_at_a_time) {
  const std::string name = outline.table.FullName();
  const Result<Table> table = context.scan.warehouse.catalog().ReadTable(outline);
  if (!table) return {.declined = {{name, "", "it could not be read: " + table.error().message}}};
  if (!table->problem.empty()) return {.declined = {{name, "", table->problem}}};
  const bool is_named = Contains(context.options.named_tables, Lower(name));
  if (!context.scan.options.filter.AppliesTo(table->keys()) || (!is_named && !HasPlainFiles(KindOf(*table)))) return {};
  ScanOptions listing = context.scan.options;
  listing.depth = Depth::kListing;
  const TableFacts listed =
      ScanTable({context.scan.warehouse, listing, context.scan.workers, context.scan.progress}, *table, outline);
  if (!listed.not_checked.empty())
    return {.declined = {{name, "", "not all of it could be listed: " + listed.not_checked[0].reason}}};
  std::uint64_t young = 0;
  bool is_due = !HasPlainFiles(listed.kind);
  for (const PartitionFacts& partition : listed.partitions) {
    if (!MayGainByMerging(partition, context.options.compaction.value_or(Compaction()))) continue;
    if (IsTooYoungToMerge(partition, quiet_seconds))
      ++young;
    else
      is_due = true;
  }
  Share share;
  if (is_due) {
    TableFacts thorough = ScanThoroughly(context.scan, *table, outline);
    const std::scoped_lock lock(one_at_a_time);
    TablePlanner planner(context, std::move(thorough));
    if (const Status planned = ProposeCompaction(planner, quiet_seconds); !planned)
      planner.Decline("small-files", planned.error().message);
    share = Share::Of(planner);
  }
  if (young > 0 && !share.table)
    share.left_alone.push_back(fmt::format("{} has small files that were written within {}; --quiet-for changes that",
                                           name, Age(quiet_seconds)));
  return share;
}

Share MigrateTable(const PlanContext& context, const TableOutline& outline, std::mutex& one_at_a_time) {
  const std::string name = outline.table.FullName();
  const Result<Table> table = context.scan.warehouse.catalog().ReadTable(outline);
  if (!table) return {.declined = {{name, "", "it could not be read: " + table.error().message}}};
  if (const TableKind kind = KindOf(*table); kind == TableKind::kView || kind == TableKind::kIceberg)
    return {.left_alone = {name + (kind == TableKind::kView ? " is a view" : " is an Iceberg table already")}};
  Share share;
  if (std::optional<Hindrance> hindrance = HindranceIn(*table)) {
    share.verdict = {name, hindrance->kind, std::move(hindrance->reason)};
  } else {
    TableFacts facts = ScanThoroughly(context.scan, *table, outline);
    const std::scoped_lock lock(one_at_a_time);
    TablePlanner planner(context, std::move(facts));
    share.verdict = PlanMigration(planner);
    const Status quiet =
        CheckQuiet(context.scan.warehouse.resolver(), planner.planned, context.options.quiet_seconds.value_or(0));
    if (!planner.steps.empty() && !quiet)
      share.verdict = {name, MigrationVerdict::Kind::kCannot, quiet.error().message};
    if (!planner.steps.empty() && quiet) {
      share.table = std::move(planner.planned);
      share.steps = std::move(planner.steps);
    }
  }
  if (!share.table) share.declined = {{name, "", share.verdict->reason}};
  return share;
}

/// One table's failure declines only that table.
std::vector<Share> SharesOf(const PlanContext& context, const std::vector<const TableOutline*>& tables,
                            const std::function<Share(const TableOutline&, std::mutex&)>& plan_table) {
  std::vector<Share> shares(tables.size());
  std::mutex one_at_a_time;
  context.scan.workers.ForEach(tables.size(), [&](std::size_t i) {
    try {
      shares[i] = plan_table(*tables[i], one_at_a_time);
    } catch (const std::exception& error) {
      shares[i] = {.declined = {{tables[i]->table.FullName(), "", WordsFor(error)}}};
    }
    ++context.scan.progress.tables;
  });
  return shares;
}

}  // namespace

Findings PlanEachRepair(TablePlanner& planner) {
  for (const Repair& repair : Repairs()) {
    // A merge changes what the rest would rest on.
    if (planner.planned.preconditions.vacated.empty()) repair.plan(planner);
  }
  Findings findings = planner.found;
  std::erase_if(findings, [&](const Finding& finding) { return !planner.Remains(finding); });
  if (!planner.planned.preconditions.vacated.empty()) PutOffUntilMerged(planner, findings);
  return findings;
}

bool AnswersFor(const Declined& declined, const Finding& finding) {
  return HasRepair(finding) && (declined.rule == finding.rule || RepairOf(declined.rule) == RepairOf(finding.rule) ||
                                (IsOfColumns(declined.rule) && IsOfColumns(finding.rule)));
}

bool HasRepair(const Finding& finding) {
  if (!Cure::Of(finding).key.empty() || IsOfIcebergPointer(finding)) return true;
  const Repair* repair = RepairOf(finding.rule);
  return repair != nullptr && (repair->plan != RepairByRewrite || finding.severity > Severity::kNote);
}

TableFacts ScanThoroughly(const ScanContext& context, const Table& table, const TableOutline& outline) {
  ScanOptions options = context.options;
  options.sample_every_positional_file = true;
  // Rows of wide files would cost a trial many times what the check took.
  options.sample_every_layout = !options.trial_partitions;
  return ScanTable({context.warehouse, options, context.workers, context.progress}, table, outline);
}

void PlanRepairs(const PlanContext& context, const std::vector<const TableOutline*>& tables, Plan& plan) {
  for (Share& share : SharesOf(context, tables, std::bind_front(RepairTable, std::cref(context)))) share.MoveInto(plan);
  plan.privileges = PrivilegesFor(plan);
}

void PlanCompactions(const PlanContext& context, const std::vector<const TableOutline*>& tables,
                     std::int64_t quiet_seconds, Plan& plan) {
  std::vector<Share> shares = SharesOf(context, tables, [&](const TableOutline& outline, std::mutex& one_at_a_time) {
    return CompactTable(context, outline, quiet_seconds, one_at_a_time);
  });
  std::ranges::stable_sort(shares, std::greater(), [](const Share& share) {
    const Compaction gain =
        share.table && share.table->rewrite ? share.table->rewrite->compaction.value_or(Compaction()) : Compaction();
    return gain.before.files - gain.files_after;
  });
  for (Share& share : shares) share.MoveInto(plan);
  plan.privileges = PrivilegesFor(plan);
}

void PlanMigrations(const PlanContext& context, const std::vector<const TableOutline*>& tables, Plan& plan) {
  std::vector<MigrationVerdict>& verdicts = plan.verdicts.emplace();
  for (Share& share : SharesOf(context, tables, std::bind_front(MigrateTable, std::cref(context)))) {
    if (share.verdict)
      verdicts.push_back(*share.verdict);
    else if (!share.declined.empty())
      verdicts.push_back({share.declined[0].table, MigrationVerdict::Kind::kCannot, share.declined[0].reason});
    share.MoveInto(plan);
  }
  if (!plan.steps.empty())
    plan.cautions.emplace_back(
        "Afterwards only an engine with an Iceberg catalog reads and writes these tables, and a job that writes by "
        "path writes in vain. `undo` works until Iceberg's first commit.");
  plan.privileges = PrivilegesFor(plan);
}

Status PlanAlterations(const PlanContext& context, const std::vector<TableAlterations>& alterations, Plan& plan) {
  for (const TableAlterations& each : alterations)
    HM_TRY(PlanNamed(context, each.table, [&](TablePlanner& planner) { PlanAlterations(planner, each); }, plan));
  return {};
}

void PlanReorder(const PlanContext& context, const TableOutline& outline, const Table& table, const Reorder& order,
                 Plan& plan) {
  Share::Of(*PlanReordering(context, ScanThoroughly(context.scan, table, outline), order)).MoveInto(plan);
  ++context.scan.progress.tables;
  plan.privileges = PrivilegesFor(plan);
}

Status PlanRename(const PlanContext& context, const std::string& table, const std::string& new_name, Plan& plan) {
  return PlanNamed(context, table, [&](TablePlanner& planner) { PlanRenaming(planner, new_name); }, plan);
}

}  // namespace hivemend
