#include "rules/history_evidence.h"

#include <algorithm>

#include "rules/analysis/column_changes.h"
#include "rules/analysis/recorded_order.h"

namespace hivemend {

Strings ChangesSince(const ColumnHistory& history, std::size_t era) {
  constexpr std::size_t kMaxChanges = 10;
  Strings changes;
  for (std::size_t i = era + 1; i < history.eras.size() && changes.size() < kMaxChanges; ++i) {
    const ColumnEra& after = history.eras[i];
    const std::string earliest = Timestamp{history.eras[i - 1].until}.ToString();
    const std::string latest = Timestamp{after.changed_at > 0 ? after.changed_at : after.from}.ToString();
    changes.push_back(fmt::format(
        "{} UTC: {}", earliest == latest ? "at " + latest : fmt::format("between {} and {}", earliest, latest),
        ChangeWords(history.eras, i)));
  }
  return changes;
}

std::vector<const Layout*> LayoutsBetweenOrders(const TableCase& subject) {
  return subject.Layouts([&](const Layout& layout) {
    return IsBetweenOrders(subject.facts, layout) &&
           std::ranges::any_of(subject.file_samples, [&](const FileSample& each) {
             return each.layout == &layout && each.basis == Basis::kTableList;
           });
  });
}

void AddHistoryEvidence(const TableCase& subject, const Symptoms& symptoms, Finding& finding) {
  std::size_t era = SIZE_MAX;
  for (const Symptom& symptom : symptoms) {
    const FileSample& sample = *symptom.file_sample;
    if (sample.recorded != nullptr) era = std::min(era, sample.layout->written_under.value_or({}).era);
  }
  if (era == SIZE_MAX) return;
  finding.evidence.Set("column_changes", ChangesSince(*subject.facts.history, era));
  const std::vector<const Layout*> between = LayoutsBetweenOrders(subject);
  if (between.empty()) return;
  const Finding extent = subject.About(between, Severity::kNote);
  finding.evidence.Set("files_in_between", extent.evidence["files"]).Set("example_in_between", extent.path);
  if (!extent.partitions.empty()) finding.evidence.Set("partitions_in_between", extent.partitions);
}

}  // namespace hivemend
