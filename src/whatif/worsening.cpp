#include "whatif/worsening.h"

#include <algorithm>

#include "whatif/simulated_facts.h"

namespace hivemend {
namespace {

bool SameCause(const Finding& a, const Finding& b) { return a.rule == b.rule && a.cause == b.cause; }

/// A statement can move the blame for a fault, as CASCADE does from a partition's list to its files.
bool AreMisreadings(const Finding& a, const Finding& b) {
  return !a.engines.empty() && !a.columns.empty() && !b.engines.empty() && !b.columns.empty();
}

std::string Renamed(const std::string& path, const Renames& renames) {
  const std::string column = Lower(TopLevelName(path));
  const auto found = renames.find(column);
  return Lower(found == renames.end() ? path : found->second + path.substr(column.size()));
}

bool Covers(const Finding& before, const Renames& renames, const Finding& now) {
  if ((!SameCause(before, now) && !AreMisreadings(before, now)) || before.severity < now.severity) return false;
  if (now.severity == Severity::kNote) return SameCause(before, now);
  Strings columns;
  for (const std::string& path : before.columns) columns.append_range(std::array{Lower(path), Renamed(path, renames)});
  const auto had_engine = [&](const auto& each) {
    const auto found = before.engines.find(each.first);
    // A query that used to fail and now returns wrong values is worse too.
    return found != before.engines.end() && found->second == each.second;
  };
  return now.partition_count <= before.partition_count && std::ranges::all_of(now.engines, had_engine) &&
         std::ranges::all_of(now.columns, [&](const std::string& path) { return Contains(columns, Lower(path)); });
}

}  // namespace

Examination Examination::Of(SimulatedCatalog& simulated, SimulatedTable& subject, const std::optional<Strings>& only,
                            const Rules& rules, const RuleOptions& options) {
  Examination examination{FactsOf(simulated, subject, only)};
  examination.findings = CheckTable(rules, TableCase(examination.facts, options));
  for (Finding& finding : examination.findings) {
    // On an old table an inherited `path` that no chosen engine follows is history. On a new one it can still be
    // avoided.
    if (finding.rule == "path-location-split" && !subject.stored) finding.RaiseTo(Severity::kWarning);
    if (!subject.files_assumed || finding.path.empty() || finding.engines.empty() ||
        finding.rule == "path-location-split")
      continue;
    finding.severity = std::min(finding.severity, Severity::kWarning);
    finding.evidence.Set("assumed", "the files were not read, and are assumed to match the metastore");
  }
  return examination;
}

Findings Worsened(const Findings& before, const Renames& renames, Findings after) {
  std::erase_if(after, [&](const Finding& now) {
    return std::ranges::any_of(before, [&](const Finding& each) { return Covers(each, renames, now); });
  });
  return after;
}

bool Persists(const Finding& finding, const Findings& later) {
  return std::ranges::any_of(later, [&](const Finding& each) {
    return each.severity > Severity::kNote && (SameCause(each, finding) || AreMisreadings(each, finding));
  });
}

bool AnyAlarm(const Findings& findings) {
  return std::ranges::any_of(findings, [](const Finding& each) { return each.severity > Severity::kNote; });
}

}  // namespace hivemend
