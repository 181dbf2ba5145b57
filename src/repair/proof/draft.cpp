#include "repair/proof/draft.h"

#include <algorithm>
#include <ranges>
#include <unordered_set>

namespace hivemend {

namespace {

bool MayMovePartitions(const PlanStep& step) {
  if (step.type != &step_type::kAlterPartitions)
    return step.type != &step_type::kAlterTable && step.type != &step_type::kResetStatistics;
  return std::ranges::any_of(step.changes,
                             [](const Change& change) { return change.after.contains(state::kLocation); });
}

}  // namespace

Draft::Draft(const WarehouseView& warehouse_view, const TableFacts& scanned, RuleOptions options)
    : simulated_(warehouse_view), subject_(&simulated_.Create(scanned.table)), options_(std::move(options)) {
  subject_->stored = scanned.table;
  subject_->partitions.reserve(scanned.partitions.size());
  for (std::uint32_t i = 0; scanned.table.IsPartitioned() && i < scanned.partitions.size(); ++i) {
    const PartitionFacts& partition = scanned.partitions[i];
    const auto storage =
        std::ranges::find(scanned.storages, partition.storage, &std::shared_ptr<const StorageDescriptor>::get);
    subject_->AddPartition({partition.name, scanned.LocationOf(i), *storage});
  }
  simulated_.NoteMoved(*subject_);
  simulated_.TakeFiles(*subject_, FilesOf(scanned));
}

void Draft::Learn(const TableFacts& unregistered) {
  const TableFiles files = FilesOf(unregistered);
  for (std::uint32_t i = 0; i < unregistered.partitions.size(); ++i)
    simulated_.Settle(*subject_, unregistered.LocationOf(i), files.partitions.at(unregistered.partitions[i].name));
}

void Draft::Refill(const std::string& location, const Directory& directory) {
  simulated_.directories.Replace(simulated_.Identity(location), directory);
  simulated_.Settle(*subject_, location, directory);
}

void Draft::DropPartitionsOf(const PlanStep& step) {
  std::unordered_set<std::string_view> dropped;
  for (const Change& change : step.changes) dropped.insert_range(change.items);
  std::erase_if(subject_->partitions, [&](const Partition& each) { return dropped.contains(each.name); });
}

void Draft::Apply(const PlanStep& step, Direction direction) {
  if (step.subject.empty()) step.type->simulate(*this, step, direction);
}

SimulationResult Draft::Try(const std::vector<PlanStep>& steps) {
  // Most steps leave each partition where it is, and then only its storage needs to be put back.
  const bool stay = std::ranges::none_of(steps, MayMovePartitions);
  std::vector<Partition> partitions = stay ? std::exchange(subject_->partitions, {}) : std::vector<Partition>();
  const std::vector storages(std::from_range, partitions | std::views::transform(&Partition::storage));
  SimulatedTable kept = *subject_;
  if (stay) subject_->partitions = std::move(partitions);
  for (const PlanStep& step : steps) Apply(step);
  SimulationResult result = Examine();
  if (stay) kept.partitions = std::move(subject_->partitions);
  for (std::size_t i = 0; i < storages.size(); ++i) kept.partitions[i].storage = storages[i];
  *subject_ = std::move(kept);
  return result;
}

}  // namespace hivemend
