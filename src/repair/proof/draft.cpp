#include "repair/proof/draft.h"

#include <algorithm>
#include <unordered_set>

namespace hivemend {
namespace {

State Moved(const State& state, const Change& change, Direction direction) {
  return Patched(state, change.Touched(), direction == Direction::kForward ? change.after : change.before);
}

}  // namespace

Draft::Draft(const Surroundings& surroundings, const TableFacts& scanned, RuleOptions options)
    : model_(surroundings), subject_(&model_.Create(scanned.table)), options_(std::move(options)) {
  subject_->stored = scanned.table;
  for (std::uint32_t i = 0; scanned.table.IsPartitioned() && i < scanned.partitions.size(); ++i) {
    const PartitionFacts& partition = scanned.partitions[i];
    const auto storage = std::ranges::find(scanned.storages, partition.storage, &std::shared_ptr<const Storage>::get);
    subject_->AddPartition({partition.name, scanned.LocationOf(i), *storage});
  }
  model_.NoteMoved(*subject_);
  model_.TakeFiles(*subject_, FilesOf(scanned));
}

void Draft::Learn(const TableFacts& unregistered) {
  const TableFiles files = FilesOf(unregistered);
  for (std::uint32_t i = 0; i < unregistered.partitions.size(); ++i)
    model_.Settle(*subject_, unregistered.LocationOf(i), files.partitions.at(unregistered.partitions[i].name));
}

void Draft::Refill(const std::string& location, const Directory& directory) {
  model_.directories.Replace(model_.Identity(location), directory);
  model_.Settle(*subject_, location, directory);
}

void Draft::AlterPartitions(const Change& change, Direction direction) {
  std::vector<Partition*> partitions;
  for (const std::string& name : change.items) {
    if (Partition* partition = subject_->FindPartition(name)) partitions.push_back(partition);
  }
  if (change.after.contains(state::kLocation)) {
    for (Partition* partition : partitions) partition->location = Moved({}, change, direction).at(state::kLocation);
    return;
  }
  std::ignore = ChangeStorages(partitions, [&](Storage& storage) {
    Restate(storage, Moved(StateOf(storage), change, direction));
    return Status();
  });
}

void Draft::Apply(const PlanStep& step, Direction direction) {
  if (!step.subject.empty()) return;
  const bool forward = direction == Direction::kForward;
  std::unordered_set<std::string_view> dropped;
  for (const Change& change : step.changes) {
    if (step.kind == step_kind::kAlterTable) {
      const std::string before = ColumnsField(table().storage->columns->records);
      Restate(subject_->table, Moved(StateOf(table()), change, direction));
      Renames renames;
      for (const auto& [from, to] : step.renames) renames.insert(forward ? std::pair(from, to) : std::pair(to, from));
      if (before != ColumnsField(table().storage->columns->records)) ApplyRenames(*subject_, renames);
    } else if (step.kind == step_kind::kAlterPartitions) {
      AlterPartitions(change, direction);
    } else if (step.kind == step_kind::kAddPartitions && forward) {
      for (const std::string& name : change.items) {
        if (subject_->FindPartition(name) == nullptr)
          subject_->AddPartition({name, std::string(Lookup(change.after, state::kLocation)), table().storage});
      }
    } else if (step.kind == (forward ? step_kind::kDropPartitions : step_kind::kAddPartitions)) {
      dropped.insert_range(change.items);
    }
  }
  std::erase_if(subject_->partitions, [&](const Partition& each) { return dropped.contains(each.name); });
}

Outlook Draft::Try(const std::vector<PlanStep>& steps) {
  ModelTable kept = *subject_;
  for (const PlanStep& step : steps) Apply(step);
  Outlook outlook = Examine();
  *subject_ = std::move(kept);
  return outlook;
}

}  // namespace hivemend
