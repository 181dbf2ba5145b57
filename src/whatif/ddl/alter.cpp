#include <algorithm>

#include "whatif/ddl/execution.h"

namespace hivemend {
namespace {

bool IsDataSourceInSpark(const Execution& run, const Table& table) {
  return run.runner.IsSpark() && !SparkProvider(table).empty();
}

Result<Partition*> OnePartition(SimulatedTable& subject, const PartitionSpec& spec) {
  HM_ASSIGN(const std::string name, PartitionNamed(subject.table, spec));
  Partition* partition = subject.FindPartition(name);
  if (partition == nullptr) return Fail(ErrorKind::kAbsent, "there is no partition {}", name);
  return partition;
}

Status Relocate(Execution& run, SimulatedTable& subject, const PartitionSpec& spec, const std::string& given) {
  if (!given.contains(':') && (!given.starts_with('/') || run.runner.ddl().location_needs_file_system)) {
    if (run.runner.IsSpark()) return Unsupported("a relative location depends on where it is run");
    return Invalid("the location must be absolute{}", given.starts_with('/') ? ", and name its file system" : "");
  }
  Table& table = subject.table;
  const std::string location = run.simulated.Qualified(given);
  Partition* partition = nullptr;
  if (!spec.empty()) {
    HM_ASSIGN(partition, OnePartition(subject, spec));
  }
  run.watch(subject, partition != nullptr ? std::optional(Strings{partition->name}) : std::nullopt);
  const Partition before = partition != nullptr ? *partition : WholeTable(table);
  (partition != nullptr ? partition->location : table.location) = location;
  if (partition != nullptr) SavePartition(run, table, *partition);
  if (partition == nullptr && IsDataSourceInSpark(run, table)) table.spark_path = location;
  run.simulated.NoteMoved(subject);
  if (const Status found = CheckSparkFindsFiles(run, table); !found && run.runner.ddl().fails_on_missing_files)
    run.effects.refusal = found.error().message;
  if ((partition == nullptr && table.IsPartitioned()) ||
      run.simulated.Identity(before.location) == run.simulated.Identity(location))
    return {};
  if (run.simulated.DirectoryAt(table, {.location = location, .storage = before.storage}).facts.presence ==
      Presence::kUnknown)
    AddOnce(run.simulated.unread_locations, location);
  if (table.spark_path != before.location) NoteLeftover(run, table, {before});
  return {};
}

Status CheckFormatChange(const Execution& run, const Table& table, const StorageDescriptor& before,
                         const StorageDescriptor& after, const FormatClause& format) {
  const bool sets_file_format = !format.stored_as.empty() || !format.input_format.empty();
  if (run.runner.IsSpark()) {
    if (sets_file_format) return Invalid("it does not support SET FILEFORMAT");
    if (!format.serde.empty() && !SparkProvider(table).empty())
      return Invalid("it cannot set the serde of a table created with USING");
    return {};
  }
  const bool leaves_orc =
      sets_file_format ? before.input_format.ends_with("OrcInputFormat") && after.input_format != before.input_format
                       : before.serde.ends_with("OrcSerde") && after.serde != before.serde;
  if (leaves_orc && run.runner.ddl().guards_schema_evolution &&
      (run.runner.Setting("hive.exec.schema.evolution", "true") == "true" || KindOf(table) == TableKind::kAcid))
    return Invalid("it cannot change an ORC table's format while hive.exec.schema.evolution is on");
  return {};
}

Status Reformat(Execution& run, SimulatedTable& subject, const PartitionSpec& spec, const FormatClause& format) {
  Table& table = subject.table;
  const auto change = [&](StorageDescriptor& storage) -> Status {
    const StorageDescriptor before = storage;
    HM_TRY(ApplyFormat(run.runner, format, storage));
    storage.serde_parameters.erase("path");
    HM_TRY(CheckFormatChange(run, table, before, storage, format));
    if (DeclaredFormat(table, before).IsKnown() && !DeclaredFormat(table, storage).IsKnown())
      run.simulated.not_checked.push_back(
          {table.FullName(), "",
           fmt::format("how {} reads the files through {} is not modelled", storage.serde, storage.input_format)});
    return {};
  };
  if (!spec.empty()) {
    if (IsDataSourceInSpark(run, table))
      return Invalid("it cannot set the serde of a partition of a table created with USING");
    if (run.runner.IsSpark()) HM_TRY(OnePartition(subject, spec));
    HM_ASSIGN(const std::vector<Partition*> partitions, WatchPartitions(run, subject, spec));
    HM_TRY(ChangeStorages(partitions, change));
    for (Partition* partition : partitions) SavePartition(run, table, *partition);
    return {};
  }
  StorageDescriptor storage = *table.storage;
  HM_TRY(change(storage));
  run.watch(subject, std::nullopt);
  table.storage = std::make_shared<StorageDescriptor>(std::move(storage));
  if (format.serde_parameters.contains("path") && !IsDataSourceInSpark(run, table)) {
    table.spark_path = Lookup(format.serde_parameters, "path");
    run.simulated.NoteMoved(subject);
  }
  return {};
}

/// The model does not keep these.
bool IsSetByEngines(const std::string& key) {
  return std::ranges::contains(BasicStatistics::kKeys, key) ||
         Contains({"comment", "rawDataSize", "transient_lastDdlTime", "last_modified_by", "last_modified_time"}, key);
}

Status CheckProperties(const Execution& run, const Table& table, const SetProperties& change) {
  for (const std::string& key : change.unset) {
    if (!change.if_exists && !table.parameters.contains(key) && !run.runner.ddl().unsets_missing_property &&
        !IsOfTableFormat(KindOf(table)) && !IsSetByEngines(key))
      return Invalid("the table has no property {}", key);
  }
  for (const auto& [key, value] : change.set) {
    if (run.runner.IsSpark() && key.starts_with("spark.sql."))
      return Invalid("it does not let a statement change properties that start with spark.sql.");
    if (run.runner.IsSpark() && key == "EXTERNAL")
      return Invalid("it cannot change the property EXTERNAL; run the statement in Hive");
    if (key == "transactional" && IsTrue(table.parameters, key) && !IsTrue(change.set, key))
      return Invalid("a transactional table cannot be made non-transactional");
  }
  return {};
}

Status ChangeProperties(Execution& run, SimulatedTable& subject, const SetProperties& change) {
  Table& table = subject.table;
  HM_TRY(CheckProperties(run, table, change));
  if (change.set.contains("transactional") && !IsTrue(table.parameters, "transactional")) {
    Table changed = table;
    for (const auto& [key, value] : change.set) changed.parameters[key] = value;
    HM_TRY(CheckTransactional(run, changed));
  }
  run.watch(subject, std::nullopt);
  for (const std::string& key : change.unset) table.parameters.erase(key);
  for (const auto& [key, value] : change.set) table.parameters[key] = value;
  if (KindOf(table) != TableKind::kView)
    table.type = IsTrue(table.parameters, "EXTERNAL") ? "EXTERNAL_TABLE" : "MANAGED_TABLE";
  run.simulated.NoteMoved(subject);
  if (change.set.contains("avro.schema.url")) return Unsupported("the Avro schema behind a new URL is not read");
  if (!change.set.contains("avro.schema.literal")) return {};
  subject.avro_schema = Lookup(change.set, "avro.schema.literal");
  const Fields before = table.columns();
  StorageDescriptor storage = *table.storage;
  DeriveColumns(table, storage);
  table.storage = std::make_shared<StorageDescriptor>(std::move(storage));
  InferRenames(run, subject, before);
  return {};
}

Status Rebucket(Execution& run, SimulatedTable& subject, const AlterTable& alter, const Bucketing& bucketing) {
  if (run.runner.IsSpark()) return Invalid("it does not change how a table is bucketed");
  const auto change = [&](StorageDescriptor& storage) -> Status {
    for (const std::string& name : bucketing.columns) {
      if (!subject.types_guessed && !FindField(storage.columns->fields, name))
        return Invalid("there is no column {}", name);
    }
    storage.buckets = bucketing.count;
    if (!bucketing.columns.empty() || bucketing.count < 0) storage.bucket_columns = bucketing.columns;
    return {};
  };
  if (!alter.partition.empty()) {
    HM_ASSIGN(const std::vector<Partition*> partitions, WatchPartitions(run, subject, alter.partition));
    return ChangeStorages(partitions, change);
  }
  StorageDescriptor storage = *subject.table.storage;
  HM_TRY(change(storage));
  run.watch(subject, std::nullopt);
  subject.table.storage = std::make_shared<StorageDescriptor>(std::move(storage));
  return {};
}

/// To a table whose files belong to a table format or a storage handler.
Status ApplyToOtherKind(Execution& run, SimulatedTable& subject, const AlterTable& alter) {
  const TableKind kind = KindOf(subject.table);
  const auto* rename = std::get_if<RenameTable>(&alter.change);
  if (IsOfTableFormat(kind) && alter.ChangesColumns()) return AlterFormatsColumns(subject, alter.change);
  if (IsOfTableFormat(kind) && rename != nullptr) {
    const QualifiedName to{rename->names_database ? rename->to.database : subject.table.database, rename->to.name};
    if (run.simulated.Exists(to.FullName())) return Invalid("{} exists", to.FullName());
    run.simulated.Rename(subject, to.database, to.name);
    return {};
  }
  if (rename != nullptr && !run.runner.IsSpark()) return Invalid("it cannot rename the table of a storage handler");
  return Unsupported("this change to {} tables is not modelled", NameOf(kind));
}

Status Apply(Execution& run, SimulatedTable& subject, const AlterTable& alter) {
  const Alteration& change = alter.change;
  const TableKind kind = KindOf(subject.table);
  const bool either_will_do = run.runner.ddl().alter_table_renames_view && kind == TableKind::kView &&
                              std::holds_alternative<RenameTable>(change);
  if (alter.says_view != (kind == TableKind::kView) && !either_will_do)
    return Invalid("it is a {}", alter.says_view ? "table" : "view");
  if (const auto* properties = std::get_if<SetProperties>(&change)) return ChangeProperties(run, subject, *properties);
  if (const auto* upkeep = std::get_if<Upkeep>(&change)) return Alter(run, subject, alter.partition, *upkeep);
  if (const auto* constraint = std::get_if<Constraint>(&change)) return Alter(run, subject, *constraint);
  if (const auto* drop = std::get_if<DropConstraint>(&change)) return Alter(run, subject, *drop);
  if (!HasPlainFiles(kind) && kind != TableKind::kView && kind != TableKind::kAcid)
    return ApplyToOtherKind(run, subject, alter);
  if (const auto* rename = std::get_if<RenameTable>(&change)) return Alter(run, subject, *rename);
  if (const auto* add = std::get_if<AddPartitions>(&change)) return Alter(run, subject, *add);
  if (const auto* drop = std::get_if<DropPartitions>(&change)) return Alter(run, subject, *drop);
  if (kind == TableKind::kView) return Invalid("it is a view");
  if (alter.ChangesColumns()) return AlterColumns(run, subject, alter);
  if (const auto* rename = std::get_if<RenamePartition>(&change))
    return AlterPartitionName(run, subject, alter.partition, rename->to);
  if (const auto* set = std::get_if<SetLocation>(&change))
    return Relocate(run, subject, alter.partition, set->location);
  if (const auto* set = std::get_if<SetFormat>(&change)) return Reformat(run, subject, alter.partition, set->format);
  if (const auto* exchange = std::get_if<ExchangePartitions>(&change)) return Alter(run, subject, *exchange);
  if (const auto* retype = std::get_if<RetypeKey>(&change)) return Alter(run, subject, *retype);
  if (const auto* skew = std::get_if<Skew>(&change)) return Alter(run, subject, *skew);
  return Rebucket(run, subject, alter, std::get<Bucketing>(change));
}

}  // namespace

Status Run(Execution& run, const AlterTable& alter) {
  HM_ASSIGN(SimulatedTable* const subject, run.simulated.Open(alter.table.FullName()));
  const bool is_upkeep = std::holds_alternative<Upkeep>(alter.change);
  const bool edits_partition =
      !alter.partition.empty() && !std::holds_alternative<RenamePartition>(alter.change) && !is_upkeep;
  if (edits_partition && !run.runner.IsSpark() &&
      std::ranges::any_of(alter.partition, [](const PartitionTerm& term) { return term.comparison.empty(); }) &&
      run.runner.Setting("hive.exec.dynamic.partition", "true") == "false")
    return Invalid("a partition key without a value needs hive.exec.dynamic.partition");
  if (edits_partition && !run.runner.ddl().alters_partitions_in_any_database &&
      run.runner.database != alter.table.database)
    return Invalid("it alters a partition only in the current database; put USE {} before it", alter.table.database);
  const bool of_partitions = !alter.partition.empty() || std::holds_alternative<AddPartitions>(alter.change) ||
                             std::holds_alternative<DropPartitions>(alter.change);
  if (of_partitions && run.runner.IsSpark() && HasPlainFiles(KindOf(subject->table)) &&
      SparkDiscoversPartitions(subject->table))
    return Fail(ErrorKind::kAbsent, "it keeps this table's partitions out of the metastore until MSCK REPAIR TABLE");
  if (const Status applied = Apply(run, *subject, alter); !applied) {
    const bool has_unnamed = std::ranges::any_of(subject->added_partitions, IsStandIn);
    if (applied.error().kind != ErrorKind::kAbsent || !has_unnamed) return applied;
    return Unsupported("{}, unless an earlier INSERT makes it", applied.error().message);
  }
  if (run.runner.IsSpark() && !of_partitions && !alter.ChangesColumns() && !is_upkeep &&
      !IsOfTableFormat(KindOf(subject->table)))
    SaveAsSparkDoes(subject->table);
  return {};
}

}  // namespace hivemend
