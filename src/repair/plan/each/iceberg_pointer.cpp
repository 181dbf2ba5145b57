#include "base/wording.h"
#include "repair/plan/back_end_limits.h"
#include "repair/plan/repairs.h"
#include "scan/iceberg/iceberg_audit.h"
#include "scan/iceberg/metadata_files.h"

namespace hivemend {
namespace {

constexpr std::size_t kMostVersionsTried = 20;

/// Newest first. Only what is known to have been committed counts: the newest file in the directory may be an attempt.
Strings CandidatesOf(const TablePlanner& planner, const Result<IcebergMetadata>& current) {
  const TableFacts& facts = planner.scanned;
  const auto stale = facts.format_faults.find(FormatFault::kPointerStale);
  Strings candidates;
  if (stale != facts.format_faults.end())
    candidates.push_back(stale->second.example);
  else if (!current && facts.table.parameters.contains(kPreviousPointer))
    candidates.push_back(facts.table.parameters.at(kPreviousPointer));
  const Result<IcebergMetadata> newest =
      candidates.empty() ? current : LoadIcebergMetadata(planner.context.scan.warehouse.resolver(), candidates[0]);
  if (newest) candidates.append_range(newest->earlier | std::views::reverse | std::views::take(kMostVersionsTried));
  return candidates;
}

/// Fails if that cannot be told.
Result<bool> IsSound(const TablePlanner& planner, const std::string& candidate) {
  ScanOptions listing = planner.context.scan.options;
  listing.depth = Depth::kListing;
  const ScanContext& scan = planner.context.scan;
  UncheckedList unchecked;
  const FormatFaults faults =
      AuditIceberg({scan.warehouse, listing, scan.workers, scan.progress}, planner.scanned, candidate, unchecked)
          .faults;
  std::vector<NotChecked> unknown;
  unchecked.MoveInto(unknown, "");
  if (!unknown.empty()) return Invalid("{} could not be judged: {}", candidate, unknown[0].reason);
  return std::ranges::none_of(faults, [](const auto& each) {
    return each.first <= FormatFault::kDeleteFileLost && each.first != FormatFault::kPointerStale;
  });
}

/// The commits that one has and the other lacks.
Strings CommitsOnlyIn(const IcebergMetadata& one, const IcebergMetadata& other) {
  const std::int64_t oldest =
      other.snapshots.empty() ? 0 : std::ranges::min(other.snapshots, {}, &IcebergSnapshot::made_at).made_at;
  Strings commits;
  for (const IcebergSnapshot& snapshot : one.snapshots) {
    if (snapshot.made_at >= oldest && !std::ranges::contains(other.snapshots, snapshot.id, &IcebergSnapshot::id))
      commits.push_back(
          fmt::format("{} ({} at {} UTC)", snapshot.id, snapshot.operation, Timestamp{snapshot.made_at}.ToString()));
  }
  return commits;
}

Status ProposePointer(TablePlanner& planner, const Finding& finding) {
  const Table& table = planner.scanned.table;
  const Resolver& resolver = planner.context.scan.warehouse.resolver();
  const std::string pointer(Lookup(table.parameters, kMetadataPointer));
  const Result<IcebergMetadata> current = LoadIcebergMetadata(resolver, pointer);
  std::string chosen;
  for (const std::string& candidate : CandidatesOf(planner, current)) {
    HM_ASSIGN(const bool is_sound, IsSound(planner, candidate));
    if (!is_sound) continue;
    chosen = candidate;
    break;
  }
  if (chosen.empty() || chosen == pointer)
    return Invalid("no other metadata that is known to have been committed is sound; restore the lost files");
  HM_ASSIGN(const IcebergMetadata metadata, LoadIcebergMetadata(resolver, chosen));
  const Strings lost =
      current ? CommitsOnlyIn(*current, metadata) : Strings{"those after that file, which cannot be read"};
  const std::string effect =
      lost.empty() ? "loses no snapshot" : "loses the commits " + Listed(lost, kMostVersionsTried);
  if (!Contains(planner.context.options.named_tables, Lower(table.FullName())))
    return Invalid("pointing it at {} {}. To confirm that: {}", chosen, effect,
                   planner.context.options.CommandFor(table.FullName()));
  Table after = table;
  after.parameters[kMetadataPointer] = chosen;
  after.parameters[kPreviousPointer] = pointer;
  PlanStep step = TableStep(table, after, finding.rule, "point it at " + std::string(BaseName(chosen)),
                            Proved("every manifest and file of that version's current snapshot is there"));
  step.changes[0].before[state::kPointer] = pointer;
  HM_TRY(FitToBackEnd(planner.context, table, step, planner.planned.cautions));
  step.table = table.FullName();
  planner.steps.push_back(std::move(step));
  planner.planned.details.push_back("it " + effect);
  if (const Strings gained = current ? CommitsOnlyIn(metadata, *current) : Strings(); !gained.empty())
    planner.Caution(
        fmt::format("It gains the commits {}. If the job of the last one failed, that was never meant to count.",
                    Listed(gained, kMostVersionsTried)));
  planner.planned.offline = "a commit could be overwritten, so its writers must pause too";
  return {};
}

}  // namespace

bool IsOfIcebergPointer(const Finding& finding) {
  return finding.rule == "iceberg-metadata-broken" ||
         (finding.rule == "table-format-misregistered" &&
          finding.evidence["format"].AsString() == NameOf(TableKind::kIceberg));
}

void RepairIcebergPointer(TablePlanner& planner) {
  const auto due = std::ranges::find_if(planner.found, [&](const Finding& each) {
    return IsOfIcebergPointer(each) && IsWanted(planner.context.options, each);
  });
  if (due == planner.found.end()) return;
  if (const Status proposed = ProposePointer(planner, *due); !proposed)
    return planner.Decline(due->rule, proposed.error().message);
  for (const Finding& finding : planner.found) {
    if (IsOfIcebergPointer(finding) || finding.rule == "iceberg-file-missing") planner.MarkRepaired(finding);
  }
}

}  // namespace hivemend
