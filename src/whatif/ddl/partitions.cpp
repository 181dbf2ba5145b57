#include "base/wording.h"
#include "model/location.h"
#include "model/partition_filter.h"
#include "whatif/ddl/execution.h"

namespace hivemend {
namespace {

Status CheckKeys(const Table& table, const PartitionSpec& spec) {
  if (!spec.empty() && !table.IsPartitioned()) return Invalid("the table is not partitioned");
  for (const PartitionTerm& term : spec) {
    if (!FindField(table.keys(), term.key))
      return Invalid("{}", NoSuch("partition key", term.key, NamesOf(table.keys())));
  }
  return {};
}

}  // namespace

Result<std::string> PartitionNamed(const Table& table, const PartitionSpec& spec) {
  HM_TRY(CheckKeys(table, spec));
  std::vector<PartitionValue> values;
  for (const Field& key : table.keys()) {
    const auto term = std::ranges::find(spec, Lower(key.name), &PartitionTerm::key);
    if (term == spec.end() || term->comparison != "=" || term->value.empty())
      return Invalid("it gives no value for the partition key {}", key.name);
    values.push_back({key.name, term->value});
  }
  return MakePartitionName(values);
}

Result<std::vector<Partition*>> PartitionsCovered(SimulatedTable& subject, const PartitionSpec& spec) {
  HM_TRY(CheckKeys(subject.table, spec));
  if (const Result<std::string> name = PartitionNamed(subject.table, spec);
      name && subject.FindPartition(*name) != nullptr)
    return std::vector{subject.FindPartition(*name)};
  PartitionFilter filter;
  for (const PartitionTerm& term : spec) {
    if (!term.comparison.empty()) filter.Require(term.key, term.comparison, term.value);
  }
  std::vector<Partition*> covered;
  for (Partition& partition : subject.partitions) {
    if (filter.Matches(partition.name, subject.table.keys())) covered.push_back(&partition);
  }
  return covered;
}

Result<std::vector<Partition*>> WatchPartitions(Execution& run, SimulatedTable& subject, const PartitionSpec& spec) {
  HM_ASSIGN(std::vector<Partition*> partitions, PartitionsCovered(subject, spec));
  if (partitions.empty()) return Fail(ErrorKind::kAbsent, "no partition matches");
  Strings names;
  for (const Partition* partition : partitions) names.push_back(partition->name);
  run.watch(subject, names);
  return partitions;
}

Strings StalePartitions(const SimulatedTable& subject) {
  Strings names;
  std::map<const ColumnList*, bool> is_stale;
  for (const Partition& partition : subject.partitions) {
    const auto [found, is_new] = is_stale.try_emplace(partition.storage->columns.get());
    if (is_new) found->second = !SameFields(partition.storage->columns->fields, subject.table.columns());
    if (found->second) names.push_back(partition.name);
  }
  return names;
}

Status ChangeStorages(const std::vector<Partition*>& partitions,
                      const std::function<Status(StorageDescriptor&)>& change) {
  std::map<std::shared_ptr<const StorageDescriptor>, std::shared_ptr<StorageDescriptor>> changed;
  for (const Partition* partition : partitions) {
    std::shared_ptr<StorageDescriptor>& storage = changed[partition->storage];
    if (storage) continue;
    storage = std::make_shared<StorageDescriptor>(*partition->storage);
    HM_TRY(change(*storage));
  }
  for (Partition* partition : partitions) partition->storage = changed[partition->storage];
  return {};
}

Status Alter(Execution& run, SimulatedTable& subject, const AddPartitions& add) {
  const Table& table = subject.table;
  const bool under_path = WritesToSparkPath(run.runner, table);
  std::map<std::string, Partition> added;
  for (const auto& [spec, location] : add.partitions) {
    HM_ASSIGN(const std::string name, PartitionNamed(table, spec));
    const bool exists = subject.FindPartition(name) != nullptr || added.contains(name);
    if (exists && !add.if_not_exists) {
      // The metastore has by then made the directories of those before it, and leaves them.
      for (const auto& [earlier, partition] : added) {
        run.simulated.DirectoryAt(table, partition);
        if (!run.runner.IsSpark()) run.simulated.directories.Make(run.simulated.Identity(partition.location));
      }
      return Invalid("the partition {} exists", name);
    }
    if (exists) continue;
    const bool relative = !location.contains(':') && !location.starts_with('/');
    const std::string& root = under_path ? table.spark_path : table.location;
    added[name] = {name,
                   relative ? JoinPath(root, location.empty() ? name : location) : run.simulated.Qualified(location),
                   table.storage};
  }
  Strings filled;
  for (const auto& [name, partition] : added) {
    const bool elsewhere = partition.location != JoinPath(table.location, name);
    if (elsewhere) run.simulated.ReadFiles(subject);
    const Directory& directory = run.simulated.DirectoryAt(table, partition);
    if (elsewhere && directory.facts.presence == Presence::kUnknown)
      AddOnce(run.simulated.unread_locations, partition.location);
    if (elsewhere || !directory.groups.empty()) filled.push_back(name);
  }
  if (!filled.empty()) run.watch(subject, filled);
  for (auto& [name, partition] : added) {
    run.simulated.directories.Make(run.simulated.Identity(partition.location));
    subject.added_partitions.insert(name);
    subject.AddPartition(std::move(partition));
  }
  if (!filled.empty()) run.simulated.NoteMoved(subject);
  return {};
}

}  // namespace hivemend
