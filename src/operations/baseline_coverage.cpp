#include "operations/baseline_coverage.h"

#include <algorithm>

namespace hivemend {

bool BaselineCoverage::operator()(const Finding& finding) const {
  const auto rule = std::ranges::find(scope.rules, finding.rule, &Rule::name);
  if (rule == scope.rules.end() || session.scan.depth < (*rule)->depth) return false;
  if (session.scan.sample > 0 && (*rule)->depth >= Depth::kFooters) return false;
  if ((*rule)->traits.finds_more_in_data && before.depth == "data" && now.depth != "data") return false;
  if (std::ranges::any_of(now.caveats,
                          [&](const Caveat& each) { return each.whole_rule && each.rule == finding.rule; }))
    return false;
  if (finding.table.empty()) {
    return scope.whole_warehouse && std::ranges::none_of(now.not_checked, [&](const NotChecked& entry) {
             return entry.table.empty() && (!finding.path.empty() || entry.path.empty());
           });
  }
  return HasEngines(finding) && CoversTable(finding.table) && CoversPartitions(finding) &&
         !std::ranges::contains(now.not_checked, finding.table, &NotChecked::table);
}

bool BaselineCoverage::HasEngines(const Finding& finding) const {
  const Strings needed = finding.engines.empty() ? before.engines : EnginesOf(finding);
  const Engines engines = session.RulesFor(finding.table).engines;
  return now.switches == before.switches && std::ranges::all_of(needed, [&](const std::string& engine) {
           return std::ranges::contains(engines, engine, &EngineProfile::name);
         });
}

bool BaselineCoverage::CoversTable(const std::string& table) const {
  return patterns.empty() ||
         std::ranges::any_of(patterns, [&](const std::string& pattern) { return PatternCovers(pattern, table); });
}

bool BaselineCoverage::CoversPartitions(const Finding& finding) const {
  if (session.scan.filter.empty()) return true;
  const Result<Table> table = session.warehouse->Find(finding.table).and_then([&](const TableOutline* outline) {
    return session.warehouse->catalog().ReadTable(*outline);
  });
  return table && !finding.partitions.empty() && finding.partitions.size() == finding.partition_count &&
         std::ranges::all_of(finding.partitions,
                             [&](const std::string& name) { return session.scan.filter.Matches(name, table->keys()); });
}

}  // namespace hivemend
