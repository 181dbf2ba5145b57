#include "model/location.h"
#include "whatif/ddl/execution.h"

namespace hivemend {
namespace {

bool IsOccupied(SimulatedCatalog& simulated, const Table& table, const std::string& location) {
  simulated.DirectoryAt(table, {.location = location, .storage = table.storage});
  return simulated.directories.Exists(simulated.Identity(location));
}

/// Hive 4 made it external in place of managed, and still treats its directory as its own.
bool IsTranslated(const Table& table) {
  return IsTrue(table.parameters, "EXTERNAL") && IsTrue(table.parameters, "TRANSLATED_TO_EXTERNAL") &&
         IsTrue(table.parameters, "external.table.purge");
}

/// From Hive 2 the metastore moves only a directory that lies where it would have put it.
bool MovesDirectory(const SimulatedCatalog& simulated, const Table& table) {
  if (KindOf(table) == TableKind::kView || IsTrue(table.parameters, "EXTERNAL")) return IsTranslated(table);
  return simulated.metastore_version.starts_with('1') ||
         simulated.Identity(table.location) ==
             simulated.Identity(simulated.DefaultLocation(table.database, table.name));
}

}  // namespace

Status Alter(Execution& run, SimulatedTable& subject, const RenameTable& rename) {
  SimulatedCatalog& simulated = run.simulated;
  Table& table = subject.table;
  const std::string database = run.runner.IsSpark() && !rename.names_database ? table.database : rename.to.database;
  const std::string& name = rename.to.name;
  if (IsGlueVersion(run.simulated.metastore_version) && HasPlainFiles(KindOf(table)))
    return Invalid("Glue has no rename");
  if (run.runner.IsSpark() && database != table.database) return Invalid("it cannot move a table to another database");
  if (!simulated.databases.contains(database)) return Invalid("there is no database {}", database);
  if (database == table.database && name == table.name && !run.runner.IsSpark()) return {};
  if (simulated.Exists(database + "." + name)) return Invalid("{}.{} exists", database, name);
  if (run.runner.ddl().fails_on_missing_files) HM_TRY(CheckSparkFindsFiles(run, table));

  const std::string from = table.location;
  const std::string to = simulated.DefaultLocation(database, name);
  const bool moves = MovesDirectory(simulated, table);
  const bool is_sparks_own = run.runner.IsSpark() && table.type == "MANAGED_TABLE";
  if ((moves || is_sparks_own) && IsOccupied(simulated, table, to)) return Invalid("the directory {} exists", to);
  const Location old_place = Location::Parse(from);
  const Location new_place = Location::Parse(to);
  if (moves && old_place.FileSystem() != new_place.FileSystem()) return Invalid("{} is on another file system", to);
  if (moves && old_place.path.empty()) return Unsupported("moving the root of a file system is not modelled");
  run.watch(subject, std::nullopt);
  if (moves) {
    run.effects.removals.push_back({.table = table.FullName(),
                                    .location = from,
                                    .victims = VictimsOf(simulated, table, {WholeTable(table)}),
                                    .moved = true});
    simulated.directories.Move(simulated.Identity(from), simulated.Identity(to));
    table.location = to;
    // The server replaces text, so it also hits a partition under a sibling such as t_bak.
    for (Partition& partition : subject.partitions)
      partition.location = ReplaceAll(partition.location, old_place.path, new_place.path);
  }
  if (is_sparks_own && !table.spark_path.empty()) table.spark_path = to;
  simulated.Rename(subject, database, name);
  return {};
}

Status AlterPartitionName(Execution& run, SimulatedTable& subject, const PartitionSpec& from, const PartitionSpec& to) {
  SimulatedCatalog& simulated = run.simulated;
  const Table& table = subject.table;
  HM_ASSIGN(const std::string old_name, PartitionNamed(table, from));
  HM_ASSIGN(const std::string name, PartitionNamed(table, to));
  HM_TRY(CheckPartitionValues(run, table, to));
  if (subject.FindPartition(old_name) == nullptr) return Fail(ErrorKind::kAbsent, "there is no partition {}", old_name);
  // Two spellings of one number are one partition here, and may be two in the metastore.
  if (name == old_name && !std::ranges::equal(from, to, {}, &PartitionTerm::value, &PartitionTerm::value)) return {};
  if (subject.FindPartition(name) != nullptr) return Invalid("the partition {} exists", name);
  Partition renamed = *subject.FindPartition(old_name);
  const std::string location = JoinPath(table.location, name);
  const bool moves = (!IsTrue(table.parameters, "EXTERNAL") || IsTranslated(table)) && location != renamed.location;
  if (moves && IsOccupied(simulated, table, location)) return Invalid("the directory {} exists", location);
  run.watch(subject, Strings{old_name, name});
  if (moves) {
    run.effects.removals.push_back({.table = table.FullName(),
                                    .location = renamed.location,
                                    .victims = VictimsOf(simulated, table, {renamed}),
                                    .moved = true});
    simulated.directories.Move(simulated.Identity(renamed.location), simulated.Identity(location));
    renamed.location = location;
  }
  renamed.name = name;
  SavePartition(run, table, renamed);
  std::erase_if(subject.partitions, [&](const Partition& each) { return each.name == old_name; });
  subject.AddPartition(std::move(renamed));
  simulated.NoteMoved(subject);
  return {};
}

}  // namespace hivemend
