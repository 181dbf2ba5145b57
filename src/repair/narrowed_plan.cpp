#include "repair/narrowed_plan.h"

#include <algorithm>

#include "model/location.h"

namespace hivemend {
namespace {

using IsLeftOut = std::function<bool(const std::string&)>;

/// Tells whether any partition is left.
bool NarrowSteps(std::vector<PlanStep>& steps, const std::string& table, const IsLeftOut& is_left_out) {
  bool has_partitions = false;
  for (PlanStep& step : steps) {
    if (step.table != table) continue;
    for (Change& change : step.changes) {
      std::erase_if(change.items, is_left_out);
      has_partitions = has_partitions || std::ranges::any_of(change.items, std::not_fn(&std::string::empty));
    }
    std::erase_if(step.changes, [](const Change& change) { return change.items.empty(); });
  }
  std::erase_if(steps, [](const PlanStep& step) { return step.changes.empty(); });
  return has_partitions;
}

void NarrowTable(PlannedTable& table, const IsLeftOut& is_left_out) {
  std::erase_if(table.preconditions.partitions,
                [&](const Preconditions::Place& place) { return is_left_out(place.name); });
  const std::string root(Lookup(table.preconditions.table, state::kLocation));
  std::erase_if(table.preconditions.directories, [&](const auto& each) {
    return IsWithin(each.first, root) && each.first != root && is_left_out(each.first.substr(root.size() + 1));
  });
  if (table.rewrite) std::erase_if(table.rewrite->partitions, is_left_out);
}

}  // namespace

Result<Plan> Narrowed(Plan plan, const PartitionFilter& filter) {
  bool selects = filter.empty();
  for (PlannedTable& table : plan.tables) {
    const Fields keys = ColumnList::From(ColumnsIn(Lookup(table.preconditions.table, state::kKeys)))->fields;
    if (filter.empty() || !filter.AppliesTo(keys)) continue;
    if (table.migration) return Invalid("a migration takes the whole of {}, so it takes no --partition", table.name);
    const IsLeftOut is_left_out = [&](const std::string& name) { return !name.empty() && !filter.Matches(name, keys); };
    NarrowTable(table, is_left_out);
    const bool has_steps = NarrowSteps(plan.steps, table.name, is_left_out);
    if (table.rewrite && table.rewrite->partitions.empty())
      return Invalid("--partition selects none of the partitions of {} that the plan rewrites", table.name);
    selects = selects || has_steps || !table.preconditions.partitions.empty();
  }
  if (!selects) return Invalid("--partition {} selects no partition of the plan's tables", filter.text());
  const StepIndex steps(plan);
  std::erase_if(plan.tables, [&](const PlannedTable& table) { return steps.Of(table.name).empty(); });
  if (plan.tables.empty()) return Invalid("the plan changes nothing in the partitions that --partition selects");
  return plan;
}

Strings DirectoriesOf(const PlannedTable& table) {
  Strings locations;
  for (const Preconditions::Place& place : table.preconditions.partitions)
    locations.push_back(table.preconditions.LocationOf(place));
  for (const auto& [location, listing] : table.preconditions.directories) locations.push_back(location);
  return locations;
}

}  // namespace hivemend
