#include "whatif/hindsight.h"

#include <algorithm>

namespace hivemend {
namespace {

constexpr std::string_view kCured = "a later statement makes that good";

void Excuse(Finding& finding, std::string_view why) {
  if (why.empty() || finding.severity == Severity::kNote) return;
  finding.severity = Severity::kNote;
  finding.message += fmt::format("; but {}", why);
  if (why != kCured) return;
  finding.alternative.clear();
  finding.next_step = "Nothing, if no one uses the table between the two.";
}

}  // namespace

std::string_view Hindsight::ExcuseFor(const Stale& stale) const {
  const ModelTable& subject = *stale.subject;
  const Strings names = StalePartitions(subject);
  if (subject.dropped || names.empty()) return kCured;
  bool writes = false;
  for (const auto& [table, partition] : std::span(writes_).subspan(stale.first_write)) {
    if (table != &subject) continue;
    if (std::ranges::binary_search(names, partition) || IsStandIn(partition)) return {};
    writes = true;
  }
  if (writes) return "the script goes on to write only to new partitions";
  const bool all_new =
      std::ranges::all_of(names, [&](const std::string& name) { return subject.added_partitions.contains(name); });
  return all_new ? "the script made those partitions itself" : "";
}

void Hindsight::Apply(Findings& findings, Model& model, const Lineage& lineage, const Examine& examine) const {
  std::map<ModelTable*, Findings> at_end;
  for (const auto& [index, subject] : of_tables_) {
    const auto [found, is_new] = at_end.try_emplace(subject);
    if (is_new && !subject->dropped) found->second = examine(*subject);
    if (!Persists(findings[index], found->second)) Excuse(findings[index], kCured);
  }
  for (const Stale& stale : of_partitions_) Excuse(findings[stale.finding], ExcuseFor(stale));
  for (const auto& [index, broken] : of_views_) {
    if (!IsBroken(model, lineage, broken)) Excuse(findings[index], kCured);
  }
}

}  // namespace hivemend
