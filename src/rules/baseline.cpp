#include "rules/baseline.h"

#include <algorithm>
#include <unordered_map>

namespace hivemend {
namespace {

bool IsWorse(const Finding& now, const Finding& before) {
  if (now.severity != before.severity || now.severity == Severity::kNote) return now.severity > before.severity;
  const auto has_more = [](const Strings& items, const Strings& known) {
    return std::ranges::any_of(items, [&](const std::string& item) { return !Contains(known, item); });
  };
  const bool names_all_partitions = before.partitions.size() == before.partition_count;
  return has_more(now.columns, before.columns) || now.partition_count > before.partition_count ||
         (names_all_partitions && has_more(now.partitions, before.partitions));
}

}  // namespace

void ApplyBaseline(Report& report, const Report& baseline, const std::function<bool(const Finding&)>& rechecked) {
  std::unordered_map<std::string, const Finding*> gone;
  for (const Finding& finding : baseline.findings) gone.emplace(finding.id, &finding);
  BaselineOutcome outcome;
  for (Finding& finding : std::exchange(report.findings, {})) {
    const auto before = gone.extract(finding.id);
    (before.empty() || IsWorse(finding, *before.mapped()) ? report.findings : outcome.unchanged)
        .push_back(std::move(finding));
  }
  for (const Finding& finding : baseline.findings) {
    if (gone.erase(finding.id) == 1) (rechecked(finding) ? outcome.fixed : outcome.not_rechecked).push_back(finding);
  }
  report.baseline = std::move(outcome);
}

}  // namespace hivemend
