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

Status AddToView(SimulatedTable& view, const AddPartitions& add) {
  for (const auto& [spec, location] : add.partitions) {
    HM_ASSIGN(const std::string name, PartitionNamed(view.table, spec));
    if (!location.empty()) return Invalid("the partition of a view has no location");
    if (view.FindPartition(name) == nullptr) view.AddPartition({name, "", view.table.storage});
  }
  return {};
}

void RegisterPartitions(Execution& run, SimulatedTable& subject, std::map<std::string, Partition> added) {
  Strings filled;
  for (const auto& [name, partition] : added) {
    const bool elsewhere = partition.location != JoinPath(subject.table.location, name);
    if (elsewhere) run.simulated.ReadFiles(subject);
    const Directory& directory = run.simulated.DirectoryAt(subject.table, partition);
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
}

}  // namespace

bool HasUnknownValue(const PartitionSpec& spec) {
  return std::ranges::any_of(spec, [](const PartitionTerm& term) { return !FindPlaceholder(term.value).empty(); });
}

Status CheckLeadingKeys(const Table& table, const PartitionSpec& spec) {
  HM_TRY(CheckKeys(table, spec));
  for (std::size_t i = 0; i < spec.size(); ++i) {
    if (FindField(table.keys(), spec[i].key) != i)
      return Invalid("it must name the first partition keys, in their order");
  }
  return {};
}

Status CheckPartitionValues(const Execution& run, const Table& table, const PartitionSpec& spec) {
  if (run.runner.IsSpark()) return {};
  const std::string allowed = run.runner.Setting("hive.metastore.partition.name.whitelist.pattern", "");
  for (const PartitionTerm& term : spec) {
    const std::optional<std::size_t> key = FindField(table.keys(), term.key);
    if (!key || term.comparison.empty() || !FindPlaceholder(term.value).empty()) continue;
    for (const char* reserved : {"__HIVE_DEFAULT_PARTITION__", "_INTERMEDIATE_ARCHIVED", "_INTERMEDIATE_ORIGINAL",
                                 "_INTERMEDIATE_EXTRACTED"}) {
      if (term.value.contains(reserved) && run.runner.Setting("hive.exec.default.partition.name", "").empty())
        return Invalid("a partition's value cannot hold {}", reserved);
    }
    const Type& type = table.keys()[*key].type;
    if (type.IsNumber() && !ParseDouble(Trim(ReplaceAll(term.value, "BD", ""))) &&
        run.runner.Setting("hive.typecheck.on.insert", "true") == "true")
      return Invalid("the partition key {} is {}, and '{}' is no number", term.key, ToString(type), term.value);
  }
  if (!allowed.empty())
    run.effects.unjudged = "hive.metastore.partition.name.whitelist.pattern is not modelled, and may refuse the value";
  return {};
}

Result<std::string> PartitionNamed(const Table& table, const PartitionSpec& spec) {
  HM_TRY(CheckKeys(table, spec));
  std::vector<PartitionValue> values;
  for (const Field& key : table.keys()) {
    const auto term = std::ranges::find(spec, Lower(key.name), &PartitionTerm::key);
    if (term == spec.end() || term->comparison != "=" || term->value.empty())
      return Invalid("it gives no value for the partition key {}", key.name);
    const std::size_t digits = term->value.find_last_of("0123456789") + 1;
    const bool has_suffix =
        key.type.IsNumber() && digits > 0 && Contains({"y", "s", "l", "bd"}, Lower(term->value.substr(digits)));
    values.push_back({key.name, has_suffix ? term->value.substr(0, digits) : term->value});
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
    if (found->second && partition.storage->found_by.metastore) names.push_back(partition.name);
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

Status Alter(Execution& run, SimulatedTable& subject, const ExchangePartitions& exchange) {
  if (run.runner.IsSpark()) return Invalid("that statement is Hive's");
  SimulatedCatalog& simulated = run.simulated;
  const Table& table = subject.table;
  HM_ASSIGN(SimulatedTable* const source, simulated.Open(exchange.source.FullName()));
  const bool are_known = !subject.types_guessed && !source->types_guessed;
  if (are_known &&
      (!SameFields(table.columns(), source->table.columns()) || !SameFields(table.keys(), source->table.keys())))
    return Invalid("{} has other columns or partition keys", source->table.FullName());
  PartitionSpec spec = exchange.partition;
  std::ranges::sort(spec, {}, [&](const PartitionTerm& term) { return FindField(table.keys(), term.key); });
  HM_TRY(CheckLeadingKeys(table, spec));
  HM_ASSIGN(const std::vector<Partition*> taken, PartitionsCovered(subject, spec));
  if (!taken.empty()) return Invalid("the partition {} exists", taken[0]->name);
  HM_ASSIGN(const std::vector<Partition*> covered, PartitionsCovered(*source, spec));
  if (covered.empty()) return Fail(ErrorKind::kAbsent, "no partition of {} matches", source->table.FullName());
  std::vector<Partition> moved;
  Strings names;
  for (const Partition* partition : covered) names.push_back(moved.emplace_back(*partition).name);
  simulated.ReadFiles(*source);
  run.watch(subject, names);
  subject.known.insert_range(source->known);
  std::erase_if(source->partitions,
                [&](const Partition& each) { return std::ranges::binary_search(names, each.name); });
  for (Partition& partition : moved) {
    const std::string location = JoinPath(table.location, partition.name);
    simulated.directories.Move(simulated.Identity(partition.location), simulated.Identity(location));
    partition.location = location;
    subject.added_partitions.insert(partition.name);
    subject.AddPartition(std::move(partition));
  }
  simulated.NoteMoved(*source);
  return {};
}

Status Alter(Execution& run, SimulatedTable& subject, const RetypeKey& retype) {
  if (run.runner.IsSpark()) return Invalid("that statement is Hive's");
  const std::optional<std::size_t> place = FindField(subject.table.keys(), retype.key.name);
  if (!place) return Invalid("{}", NoSuch("partition key", retype.key.name, NamesOf(subject.table.keys())));
  std::vector<ColumnRecord> keys = subject.table.partition_keys->records;
  keys[*place].type = ToString(retype.key.type.value_or(Type()));
  run.watch(subject, std::nullopt);
  subject.table.partition_keys = ColumnList::From(std::move(keys));
  return {};
}

Status Alter(Execution& run, SimulatedTable& subject, const AddPartitions& add) {
  const Table& table = subject.table;
  if (KindOf(table) == TableKind::kView) return AddToView(subject, add);
  const bool under_path = WritesToSparkPath(run.runner, table);
  std::map<std::string, Partition> added;
  for (const auto& [spec, location] : add.partitions) {
    HM_ASSIGN(const std::string name, PartitionNamed(table, spec));
    HM_TRY(CheckPartitionValues(run, table, spec));
    if (HasUnknownValue(spec) || !FindPlaceholder(location).empty()) {
      run.effects.has_unknown_partitions = true;
      if (!location.empty()) AddOnce(run.simulated.unread_locations, WithoutCredentials(location));
      continue;
    }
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
  RegisterPartitions(run, subject, std::move(added));
  return {};
}

}  // namespace hivemend
