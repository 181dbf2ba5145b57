#include "whatif/superseded_findings.h"

#include <algorithm>

namespace hivemend {
namespace {

void LowerToNote(Finding& finding, std::string_view why) {
  if (why.empty() || finding.severity == Severity::kNote) return;
  finding.severity = Severity::kNote;
  finding.message += fmt::format("; but {}", why);
}

void MarkSuperseded(Finding& finding) {
  if (finding.severity == Severity::kNote) return;
  LowerToNote(finding, "a later statement corrects that");
  finding.alternative.clear();
  finding.next_step = "Nothing, if no one uses the table between the two statements.";
}

}  // namespace

std::string_view SupersededFindings::ExcuseFor(const Stale& stale) const {
  const SimulatedTable& subject = *stale.subject;
  const Strings names = StalePartitions(subject);
  bool writes = false;
  for (const auto& [table, partition] : std::span(writes_).subspan(stale.first_write)) {
    if (table != &subject) continue;
    if (std::ranges::binary_search(names, partition) || IsStandIn(partition)) return {};
    writes = true;
  }
  if (writes) return "the rest of the script writes only to new partitions";
  const bool all_new =
      std::ranges::all_of(names, [&](const std::string& name) { return subject.added_partitions.contains(name); });
  return all_new ? "the script made those partitions itself" : "";
}

void SupersededFindings::Apply(Findings& findings, SimulatedCatalog& simulated, const Lineage& lineage,
                               const Examine& examine) const {
  std::map<SimulatedTable*, Findings> at_end;
  for (const auto& [index, subject] : of_tables_) {
    const auto [found, is_new] = at_end.try_emplace(subject);
    if (is_new && !subject->dropped) found->second = examine(*subject);
    if (!Persists(findings[index], found->second)) MarkSuperseded(findings[index]);
  }
  for (const Stale& stale : of_partitions_) {
    const bool is_superseded = stale.subject->dropped || StalePartitions(*stale.subject).empty();
    is_superseded ? MarkSuperseded(findings[stale.finding]) : LowerToNote(findings[stale.finding], ExcuseFor(stale));
  }
  for (const auto& [index, broken] : of_views_) {
    if (!IsBroken(simulated, lineage, broken)) MarkSuperseded(findings[index]);
  }
}

}  // namespace hivemend
