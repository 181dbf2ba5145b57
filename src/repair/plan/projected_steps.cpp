#include "repair/plan/projected_steps.h"

#include <algorithm>

#include "model/projection.h"
#include "repair/steps/step_type.h"

namespace hivemend {

bool IsWhollyRegistered(const TableFacts& facts) {
  return std::ranges::all_of(facts.partitions,
                             [](const PartitionFacts& each) { return each.storage->found_by.metastore; });
}

Status FitToProjection(const TableFacts& facts, std::vector<PlanStep>& steps) {
  if (!IsProjected(facts.table)) return {};
  if (facts.projection.shape.empty() && facts.depth >= Depth::kListing && !facts.not_checked.empty())
    return Invalid("its projected files are not known: {}", facts.not_checked[0].reason);
  std::set<std::string> only_projected;
  for (const PartitionFacts& partition : facts.partitions) {
    if (!partition.storage->found_by.metastore) only_projected.insert(partition.name);
  }
  for (const PartitionFacts& partition : facts.partitions) {
    if (partition.storage->found_by.metastore && only_projected.contains(partition.name))
      return Invalid("the partition {} is registered in one place and projected to another", partition.name);
  }
  for (PlanStep& step : steps) {
    const bool relocates = std::ranges::any_of(step.changes, [](const Change& each) {
      return each.before.contains(state::kLocation) && each.after.contains(state::kLocation);
    });
    const bool moves = step.type == &step_type::kMoveFiles ||
                       (step.type->writes != StepType::Writes::kMetastore && !only_projected.empty());
    if (moves || relocates) return Invalid(kProjectedFiles);
    for (Change& change : step.changes)
      std::erase_if(change.items, [&](const std::string& item) { return only_projected.contains(item); });
    std::erase_if(step.changes, [](const Change& change) { return change.items.empty(); });
  }
  return {};
}

}  // namespace hivemend
