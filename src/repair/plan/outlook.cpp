#include "repair/plan/outlook.h"

#include <ranges>

#include "base/hash.h"
#include "repair/plan/planning.h"

namespace hivemend {
namespace {

constexpr std::uint64_t kMaxBytesPlanned = std::uint64_t{16} << 20;
constexpr std::uint64_t kMaxFilesPlanned = 256;
constexpr std::size_t kPartitionsTried = 16;  ///< Of the harmed ones, and as many of all.
constexpr std::size_t kFilesTried = 4;

ScanOptions TrialOptions(ScanOptions options, const TableSummary& table, const std::vector<const Finding*>& findings) {
  std::set<std::string> harmed;
  for (const Finding* finding : findings) harmed.insert_range(finding->partitions | std::views::take(kPartitionsTried));
  options.sample = kFilesTried;
  options.trial_partitions = [harmed, stride = table.partitions / kPartitionsTried + 1](const std::string& name) {
    return Hash(name) % stride == 0 || harmed.contains(name);
  };
  return options;
}

RepairOutlook OutlookOfFinding(const TablePlanner& planner, const Finding& finding, bool is_trial) {
  using enum RepairOutlook::Kind;
  const auto found = std::ranges::find(planner.found, finding.id, &Finding::id);
  if (found == planner.found.end()) return {is_trial && HasRepair(finding) ? kUnplanned : kNone, finding.next_step};
  if (!planner.steps.empty() && !planner.Remains(*found))
    return {.kind = kReady, .is_from_sample = is_trial, .needs_offline = !planner.planned.offline.empty()};
  RepairOutlook outlook{.kind = kNone, .reason = finding.next_step, .is_from_sample = is_trial};
  for (const Declined& declined : planner.declined | std::views::reverse) {
    if (!AnswersFor(declined, finding) || (declined.answers.empty() && outlook.kind == kDecision)) continue;
    outlook.reason = declined.answers.empty() ? declined.reason : declined.question;
    if (declined.answers.empty()) continue;
    outlook.kind = kDecision;
    outlook.flag = Split(declined.answers[0], ' ').at(0);
    outlook.answers = is_trial ? Strings() : declined.answers;
  }
  return outlook;
}

}  // namespace

std::map<std::string, RepairOutlook> OutlookOf(const PlanContext& context, const TableOutline& outline,
                                               const TableSummary& table, const std::vector<const Finding*>& findings) {
  std::map<std::string, RepairOutlook> outlooks;
  const Result<Table> record = context.scan.warehouse.catalog().ReadTable(outline);
  if (!record) return outlooks;
  const bool is_trial = table.bytes > kMaxBytesPlanned || std::max(table.files, table.partitions) > kMaxFilesPlanned;
  const ScanOptions options = is_trial ? TrialOptions(context.scan.options, table, findings) : context.scan.options;
  const ScanContext scan{context.scan.warehouse, options, context.scan.workers, context.scan.progress};
  PlanContext own{scan,
                  context.warehouse_view,
                  context.lineage,
                  context.options_for,
                  context.options,
                  context.capabilities,
                  context.limits,
                  context.site,
                  context.references};
  own.options.named_tables = {Lower(table.name)};
  TablePlanner planner(own, ScanThoroughly(scan, *record, outline));
  PlanEachRepair(planner);
  for (const Finding* finding : findings) outlooks[finding->id] = OutlookOfFinding(planner, *finding, is_trial);
  return outlooks;
}

}  // namespace hivemend
