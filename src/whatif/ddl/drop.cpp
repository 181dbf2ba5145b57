#include "model/location.h"
#include "whatif/ddl/execution.h"

namespace hivemend {
namespace {

using Places = std::vector<Partition>;

bool IgnoresMissing(const ScriptRunner& runner) {
  return !runner.IsSpark() && runner.Setting("hive.exec.drop.ignorenonexistent", "true") == "true";
}

DirectoryFacts Sum(SimulatedCatalog& simulated, const Table& table, const Places& places) {
  DirectoryFacts sum{.presence = Presence::kPresent, .rows_exact = true};
  for (const Partition& place : places) {
    const DirectoryFacts& facts = simulated.DirectoryAt(table, place).facts;
    if (facts.presence == Presence::kUnknown) sum.presence = Presence::kUnknown;
    sum.files += facts.files;
    sum.bytes += facts.bytes;
    sum.rows += facts.rows;
    sum.rows_exact = sum.rows_exact && facts.rows_exact;
  }
  return sum;
}

/// The other tables that overlap exactly these places, as if a managed table had only them.
std::vector<Overlap> OverlapsAt(const SimulatedCatalog& simulated, const Table& table, const Places& places) {
  const Table bare{
      .database = table.database, .name = table.name, .type = "MANAGED_TABLE", .location = places.at(0).location};
  return simulated.OverlapsOf(bare, places);
}

/// `roots` are the directories that go, and `places` those that hold the table's files.
void Delete(Execution& run, const Table& table, const Places& places, const Places& roots, bool purge) {
  if (roots.empty()) return;
  run.effects.removals.push_back({.table = table.FullName(),
                                  .location = roots[0].location,
                                  .directory = Sum(run.simulated, table, places),
                                  .partitions = table.IsPartitioned() ? places.size() : 0,
                                  .victims = VictimsOf(run.simulated, table, roots),
                                  .skips_trash = purge || IsTrue(table.parameters, "auto.purge")});
  for (const Partition& root : roots) run.simulated.directories.Remove(run.simulated.Identity(root.location));
}

void DropTable(Execution& run, SimulatedTable& subject, bool purge) {
  SimulatedCatalog& simulated = run.simulated;
  const Table& table = subject.table;
  if (KindOf(table) != TableKind::kView && !table.location.empty()) {
    simulated.ReadFiles(subject);
    const Places places = subject.Places();
    Places roots{WholeTable(table)};
    roots.append_range(subject.partitions);
    table.DropDeletesData() && !run.runner.ddl().is_athenas ? Delete(run, table, places, roots, purge)
                                                            : NoteLeftover(run, table, places);
    const bool is_split = !SparkProvider(table).empty() && !table.spark_path.empty() &&
                          !HasPlaceholderLocation(table) &&
                          simulated.Identity(table.spark_path) != simulated.Identity(table.location);
    const bool holds_partitions = is_split && std::ranges::any_of(subject.partitions, [&](const Partition& each) {
                                    return IsWithin(each.location, table.spark_path);
                                  });
    if (is_split && !holds_partitions)
      NoteLeftover(run, table, {{.location = table.spark_path, .storage = table.storage}});
  }
  for (const std::string& name : subject.index_tables) {
    if (const Result<SimulatedTable*> index = simulated.Open(name)) simulated.Drop(**index);
  }
  simulated.Drop(subject);
}

Result<Places> ChoosePartitions(const Execution& run, SimulatedTable& subject, const DropPartitions& drop) {
  std::set<const Partition*> chosen;
  for (const PartitionSpec& spec : drop.partitions) {
    const bool compares = std::ranges::any_of(spec, [](const PartitionTerm& term) { return term.comparison != "="; });
    if (compares && run.runner.IsSpark()) return Invalid("it drops partitions only by equality");
    for (const PartitionTerm& term : spec) {
      if (term.value == "__HIVE_DEFAULT_PARTITION__" && term.comparison.find_first_of("<>") != std::string::npos)
        return Invalid("the default partition is compared only by = and !=");
    }
    HM_ASSIGN(const std::vector<Partition*> covered, PartitionsCovered(subject, spec));
    if (HasUnknownValue(spec)) continue;  // Its text would be compared as if it were a value.
    if (covered.empty() && !drop.if_exists && !IgnoresMissing(run.runner))
      return Fail(ErrorKind::kAbsent, "no partition matches");
    chosen.insert_range(covered);
  }
  Places places;
  for (const Partition* partition : chosen) places.push_back(*partition);
  return places;
}

}  // namespace

Strings VictimsOf(const SimulatedCatalog& simulated, const Table& table, const Places& places) {
  Strings victims;
  for (const Overlap& overlap : OverlapsAt(simulated, table, places)) {
    if (overlap.drop_destroys_other) victims.push_back(overlap.other);
  }
  return victims;
}

void NoteLeftover(Execution& run, const Table& table, const Places& places) {
  if (places.empty()) return;
  const DirectoryFacts directory = Sum(run.simulated, table, places);
  if ((directory.presence != Presence::kUnknown && directory.files == 0) ||
      !OverlapsAt(run.simulated, table, places).empty())
    return;
  const std::string& location = places.size() == 1 ? places[0].location : table.location;
  run.effects.leftovers.push_back({table.FullName(), location, directory, !table.DropDeletesData()});
}

Status Run(Execution& run, const Drop& drop) {
  if ((drop.if_exists || IgnoresMissing(run.runner)) && !run.simulated.Exists(drop.table.FullName())) return {};
  HM_ASSIGN(SimulatedTable* const subject, run.simulated.Open(drop.table.FullName()));
  if (const bool is_view = KindOf(subject->table) == TableKind::kView;
      is_view != drop.is_view && !drop.is_materialized) {
    if (drop.if_exists && !run.runner.IsSpark()) return {};
    return Invalid("it is a {}", is_view ? "view" : "table");
  }
  DropTable(run, *subject, drop.purge);
  return {};
}

Status Run(Execution& run, const DropDatabase& drop) {
  if (!run.simulated.databases.contains(drop.name))
    return drop.if_exists ? Status() : Fail(ErrorKind::kAbsent, "there is no database {}", drop.name);
  if (drop.name == "default") return Invalid("the default database cannot be dropped");
  std::vector<SimulatedTable*> subjects;
  for (const std::string& name : run.simulated.TablesOf(drop.name)) {
    if (!drop.cascade) return Invalid("the database holds {}", name);
    HM_ASSIGN(subjects.emplace_back(), run.simulated.Open(name));
  }
  for (SimulatedTable* subject : subjects) {
    if (!subject->dropped) DropTable(run, *subject, false);
  }
  // Its directory goes too, with whatever other tables keep there.
  const std::string location = run.simulated.databases.extract(drop.name).mapped();
  for (StatementEffects::Removal& removal : run.effects.removals) removal.victims.clear();
  std::erase_if(run.effects.leftovers,
                [&](const StatementEffects::Leftover& each) { return IsWithin(each.location, location); });
  if (location.empty()) return {};
  run.effects.removals.push_back({.location = location,
                                  .directory = {.presence = Presence::kPresent},
                                  .victims = VictimsOf(run.simulated, {}, {{.location = location}})});
  run.simulated.directories.Remove(run.simulated.Identity(location));
  return {};
}

Status Run(Execution& run, const Truncate& truncate) {
  HM_ASSIGN(SimulatedTable* const subject, run.simulated.Open(truncate.table.FullName()));
  const Table& table = subject->table;
  if (IsOfTableFormat(KindOf(table))) return {};
  if (!table.DropDeletesData()) return Invalid("it truncates only managed tables");
  HM_ASSIGN(const std::vector<Partition*> covered, PartitionsCovered(*subject, truncate.partition));
  run.simulated.ReadFiles(*subject);
  Places places = table.IsPartitioned() ? Places() : subject->Places();
  for (const Partition* partition : covered) places.push_back(*partition);
  for (const Partition& place : places) {
    if (!run.runner.IsSpark() && run.simulated.IsAbsent(place.location))
      return Invalid("the directory {} does not exist", place.location);
  }
  Delete(run, table, places, places, false);
  for (const Partition& place : places) run.simulated.directories.Make(run.simulated.Identity(place.location));
  return {};
}

Status Alter(Execution& run, SimulatedTable& subject, const DropPartitions& drop) {
  HM_ASSIGN(const Places places, ChoosePartitions(run, subject, drop));
  run.effects.has_unknown_partitions = std::ranges::any_of(drop.partitions, HasUnknownValue);
  if (places.empty()) return {};
  Strings names;
  for (const Partition& place : places) names.push_back(place.name);
  if (KindOf(subject.table) != TableKind::kView) {
    run.watch(subject, names);
    subject.table.DropDeletesData() && !run.runner.ddl().is_athenas
        ? Delete(run, subject.table, places, places, drop.purge)
        : NoteLeftover(run, subject.table, places);
  }
  std::erase_if(subject.partitions,
                [&](const Partition& each) { return std::ranges::binary_search(names, each.name); });
  run.simulated.NoteMoved(subject);
  return {};
}

}  // namespace hivemend
