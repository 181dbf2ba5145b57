#include "repair/plan.h"

#include <algorithm>
#include <ranges>

#include "model/location.h"

namespace hivemend {

Strings Change::Touched() const {
  Strings fields = unset;
  for (const auto& [field, value] : after) fields.push_back(field);
  return fields;
}

State Change::AppliedTo(State state, Direction direction) const {
  return Patched(std::move(state), Touched(), direction == Direction::kForward ? after : before);
}

std::size_t PlanStep::ItemCount() const {
  std::size_t count = 0;
  for (const Change& change : changes) count += change.items.size();
  return count;
}

std::string Preconditions::LocationOf(const Place& partition) const {
  return partition.location.empty() ? JoinPath(Lookup(table, state::kLocation), partition.name) : partition.location;
}

const Preconditions::Place* Preconditions::Find(const std::string& name) const {
  const auto found = std::ranges::lower_bound(partitions, name, {}, &Place::name);
  return found != partitions.end() && found->name == name ? &*found : nullptr;
}

const std::vector<const PlanStep*>& StepIndex::Of(const std::string& table) const {
  static const std::vector<const PlanStep*> none;
  const auto found = by_table_.find(table);
  return found == by_table_.end() ? none : found->second;
}

const Rewrite* Plan::RewriteOf(const std::string& table) const {
  const auto found = std::ranges::find(tables, table, &PlannedTable::name);
  return found != tables.end() && found->rewrite ? &*found->rewrite : nullptr;
}

bool Plan::ChangesFiles() const {
  return std::ranges::any_of(steps, [](const PlanStep& step) { return step.type->writes == StepType::Writes::kFiles; });
}

bool Plan::RequiresOffline() const {
  return std::ranges::any_of(tables, [](const PlannedTable& table) { return !table.offline.empty(); });
}

std::vector<const PlanStep*> PointersTo(const std::vector<PlanStep>& steps) {
  return {std::from_range, steps | std::views::transform([](const PlanStep& step) { return &step; })};
}

std::vector<std::pair<std::string, std::string>> MovesIn(const std::vector<const PlanStep*>& steps) {
  std::vector<std::pair<std::string, std::string>> moves;
  for (const PlanStep* step : steps) {
    if (step->type != &step_type::kMoveFiles) continue;
    for (const Change& change : step->changes)
      moves.emplace_back(change.items.at(0), Lookup(change.after, state::kPlace));
  }
  return moves;
}

Tally Plan::Quarantined() const {
  Tally tally;
  for (const PlannedTable& table : tables) tally.Add(table.rewrite ? table.rewrite->tally : Tally());
  for (const PlanStep& step : steps) {
    for (const Change& change : step.changes) {
      if (IsInQuarantine(Lookup(change.after, state::kPlace)))
        tally.Add(Tally::In(Lookup(change.before, state::kListing)));
    }
  }
  return tally;
}

}  // namespace hivemend
