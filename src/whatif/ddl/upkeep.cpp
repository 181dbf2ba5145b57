#include "base/wording.h"
#include "model/location.h"
#include "whatif/ddl/execution.h"

namespace hivemend {
namespace {

Status CheckConcatenation(const Execution& run, const SimulatedTable& subject, const PartitionSpec& spec) {
  const Table& table = subject.table;
  if (table.IsPartitioned() && spec.empty()) return Invalid("CONCATENATE needs a PARTITION of this table");
  if (!subject.index_tables.empty() && run.runner.Setting("hive.exec.concatenate.check.index", "true") == "true")
    return Invalid("it cannot concatenate a table that has an index");
  if (!table.storage->bucket_columns.empty() && KindOf(table) != TableKind::kAcid)
    return Invalid("it cannot concatenate the files of buckets");
  return {};
}

Status Archive(Execution& run, SimulatedTable& subject, const PartitionSpec& spec, bool archives) {
  if (spec.empty()) return Invalid("only partitions are archived");
  HM_TRY(CheckLeadingKeys(subject.table, spec));
  std::vector<PartitionValue> values;
  for (const PartitionTerm& term : spec) values.push_back({term.key, term.value});
  const std::string name = MakePartitionName(values) + "/";
  if (!archives)
    return std::erase(subject.archived, name) > 0 || subject.stored
               ? Status()
               : Invalid("no archive was made of exactly these partitions");
  for (const std::string& other : subject.archived) {
    if (other.starts_with(name) || name.starts_with(other)) return Invalid("{} is archived already", other);
  }
  if (run.runner.Setting("hive.archive.enabled", "false") != "true") return Invalid("hive.archive.enabled is off");
  for (const Partition* partition : PartitionsCovered(subject, spec).value_or({})) {
    if (partition->name + "/" != name && partition->location != JoinPath(subject.table.location, partition->name))
      return Invalid("the partition {} has a location of its own, and cannot be archived with others", partition->name);
  }
  subject.archived.push_back(name);
  if (subject.stored) run.effects.unjudged = "how engines read an archived partition is not modelled";
  return {};
}

}  // namespace

Status Run(Execution& run, const IndexChange& change) {
  using enum IndexChange::Verb;
  if (!run.runner.ddl().has_indexes) return Invalid("it has no indexes");
  SimulatedCatalog& simulated = run.simulated;
  if (change.verb == kDrop && !simulated.Exists(change.table.FullName())) return {};
  HM_ASSIGN(SimulatedTable* const subject, simulated.Open(change.table.FullName()));
  const std::string name = change.index_table.FullName();
  if (change.verb == kCreate) {
    subject->index_tables.push_back(name);
    if (!simulated.Exists(name))
      simulated
          .Create({.database = change.index_table.database,
                   .name = change.index_table.name,
                   .type = "INDEX_TABLE",
                   .partition_keys = subject->table.partition_keys})
          .types_guessed = true;
  } else if (change.verb == kDrop) {
    // One that was made IN TABLE has another name.
    if (std::erase(subject->index_tables, name) == 0 && !subject->index_tables.empty())
      subject->index_tables.pop_back();
    if (const Result<SimulatedTable*> index = simulated.Open(name)) simulated.Drop(**index);
  }
  return {};
}

Status Alter(Execution& run, SimulatedTable& subject, const PartitionSpec& spec, const Upkeep& upkeep) {
  using enum Upkeep::Kind;
  const TableKind kind = KindOf(subject.table);
  if (upkeep.kind == kOfTableFormat)
    return IsOfTableFormat(kind) ? Status() : Invalid("that is only for Iceberg, Delta and the like");
  if (IsOfTableFormat(kind)) return {};
  run.effects.has_unknown_partitions = upkeep.kind == kRecoverPartitions;
  if (run.runner.IsSpark() && upkeep.kind != kOther && upkeep.kind != kRecoverPartitions)
    return Invalid("that statement is Hive's");
  for (const auto& [key, value] : upkeep.statistics) {
    if (!ParseInteger(value) && FindPlaceholder(value).empty()) return Invalid("{} must be a whole number", key);
  }
  if (upkeep.kind == kCompact && kind != TableKind::kAcid) return Invalid("it compacts only transactional tables");
  if (upkeep.kind == kConcatenate) HM_TRY(CheckConcatenation(run, subject, spec));
  HM_ASSIGN(const std::vector<Partition*> covered, PartitionsCovered(subject, spec));
  if (upkeep.kind == kArchive || upkeep.kind == kUnarchive) return Archive(run, subject, spec, upkeep.kind == kArchive);
  if (covered.empty() && !spec.empty() && !HasUnknownValue(spec))
    return Fail(ErrorKind::kAbsent, "no partition matches");
  return {};
}

Status Alter(Execution& run, SimulatedTable& subject, const Skew& skew) {
  if (run.runner.IsSpark()) return Invalid("that statement is Hive's");
  for (const std::string& name : skew.columns) {
    if (!subject.table.columns().empty() && !FindField(subject.table.columns(), name))
      return Invalid("{}", NoSuch("column", name, NamesOf(subject.table.columns())));
  }
  subject.skewed_columns = skew.columns;
  return {};
}

}  // namespace hivemend
