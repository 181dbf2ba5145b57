#include "operations/confirm_findings.h"

#include <algorithm>
#include <set>

#include "base/wording.h"
#include "scan/fingerprint.h"
#include "types/datetime.h"

namespace hivemend {
namespace {

bool IsAlarm(const Finding& finding) { return finding.severity > Severity::kNote; }

bool IsRacy(const Finding& finding) { return TraitsOf(finding.rule).races_with_jobs; }

bool Confirms(const Finding& earlier, const Finding& later) {
  return earlier.id == later.id &&
         (later.partitions.empty() || std::ranges::any_of(later.partitions, [&](const std::string& name) {
            return Contains(earlier.partitions, name);
          }));
}

void Withhold(TableOutcome& outcome, const std::function<bool(const Finding&)>& doubted, std::string_view why) {
  Strings rules;
  std::erase_if(outcome.findings, [&](const Finding& finding) {
    const bool withheld = IsAlarm(finding) && doubted(finding);
    if (withheld) AddOnce(rules, finding.rule);
    return withheld;
  });
  if (!rules.empty())
    outcome.not_checked.push_back(
        {outcome.table, "", fmt::format("{} could not be confirmed: {}", Listed(rules), why)});
}

void LookAgain(const Warehouse& before, const ScanContext& now, const RuleOptions& options, const Rules& rules,
               TableOutcome& outcome) {
  const TableOutline* const outline = now.warehouse.Named(outcome.table);
  if (outline == nullptr) {
    outcome = {.table = outcome.table, .not_checked = {{outcome.table, "", std::string(kDroppedMeanwhile)}}};
    return;
  }
  const Result<std::uint64_t> later = Fingerprint(now.warehouse, *outline);
  if (!later) return Withhold(outcome, IsRacy, later.error().message);
  const Result<std::uint64_t> earlier = Fingerprint(before, *before.Named(outcome.table));
  if (earlier && *earlier == *later) return;
  const Findings first =
      std::exchange(outcome, ScanAndCheck(now, options, rules, *outline, !outcome.picture.empty())).findings;
  const auto is_new = [&](const Finding& finding) {
    return std::ranges::none_of(first, [&](const Finding& each) { return Confirms(each, finding); });
  };
  Withhold(outcome, is_new, "the table changed during the scan");
}

/// Directories that no job is writing are in doubt only if partitions have come or gone.
bool NeedsOnlyNames(const TableOutcome* outcome) {
  return outcome->strays_written_at < Now() - kSecondsPerDay &&
         std::ranges::all_of(
             outcome->findings,
             [](const Finding& each) { return !IsAlarm(each) || each.rule == "partition-unregistered"; });
}

/// Reading a table's partitions again would double the time of what is otherwise a listing.
bool HaveSameNames(const Warehouse& before, const std::vector<TableOutcome*>& outcomes, CopyScope scope) {
  scope.only_names = true;
  const Result<std::unique_ptr<Warehouse>> now = before.ReadAgain(scope);
  return now && std::ranges::all_of(outcomes, [&](const TableOutcome* outcome) {
           const TableOutline* const outline = (*now)->Named(outcome->table);
           const Result<std::uint64_t> earlier = Fingerprint(before, *before.Named(outcome->table), true);
           return outline != nullptr && earlier && Fingerprint(**now, *outline, true).value_or(0) == *earlier;
         });
}

}  // namespace

void ConfirmFindings(const ScanContext& first, const Session& session, const Rules& rules,
                     std::vector<TableOutcome>& outcomes, std::vector<Orphan>& orphans,
                     std::vector<NotChecked>& not_checked) {
  if (!first.warehouse.IsLive() || first.options.depth < Depth::kListing) return;
  std::vector<TableOutcome*> alarmed;
  std::set<std::string> names;
  for (TableOutcome& outcome : outcomes) {
    if (std::ranges::none_of(outcome.findings, IsAlarm)) continue;
    alarmed.push_back(&outcome);
    names.insert(outcome.table);
  }
  if (alarmed.empty() && orphans.empty()) return;
  const CopyScope scope{[&](const std::string& name) { return names.contains(name); }, session.scan.filter};
  if (orphans.empty() && std::ranges::all_of(alarmed, NeedsOnlyNames) && HaveSameNames(first.warehouse, alarmed, scope))
    return;
  const Result<std::unique_ptr<Warehouse>> again = first.warehouse.ReadAgain(scope);
  const Strings unknown = again ? (*again)->catalog().Info().unknown_locations : Strings{again.error().message};
  if (!orphans.empty() && !unknown.empty()) {
    not_checked.push_back({"", "", "orphans could not be confirmed: " + Listed(unknown, 3)});
    orphans.clear();
  }
  if (!again) {
    for (TableOutcome* outcome : alarmed) Withhold(*outcome, IsRacy, again.error().message);
    return;
  }
  const Warehouse& now = **again;
  std::erase_if(orphans,
                [&](const Orphan& orphan) { return now.index().Touches(now.resolver().Identity(orphan.location)); });
  const ScanContext context{now, first.options, first.workers, first.progress};
  first.workers.ForEach(alarmed.size(), [&](std::size_t i) {
    LookAgain(first.warehouse, context, session.RulesFor(alarmed[i]->table), rules, *alarmed[i]);
  });
}

}  // namespace hivemend
