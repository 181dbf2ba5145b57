#include "model/location.h"
#include "sql/insert_fit.h"
#include "whatif/ddl/execution.h"

namespace hivemend {
namespace {

/// The partition that a target names; one that stands for all new ones where the rows or a variable decide.
Result<std::string> PartitionWritten(const Table& table, const InsertTarget& target) {
  PartitionSpec spec = target.partition;
  for (const Field& key : table.keys()) {
    if (!std::ranges::contains(spec, Lower(key.name), &PartitionTerm::key)) spec.push_back({Lower(key.name)});
  }
  for (PartitionTerm& term : spec) {
    if (term.comparison.empty() || !FindPlaceholder(term.value).empty())
      term = {term.key, "=", std::string(kSomeValue)};
  }
  return PartitionNamed(table, spec);
}

void Write(Execution& run, SimulatedTable& subject, const std::string& name, bool overwrite) {
  const Table& table = subject.table;
  const bool goes_to_path = WritesToSparkPath(run.runner, table);
  const std::string& root = goes_to_path ? table.spark_path : table.location;
  if (goes_to_path && SparkDiscoversPartitions(table)) return WriteFiles(run, subject, JoinPath(root, name), overwrite);
  Partition* partition = subject.FindPartition(name);
  const bool is_stale = partition != nullptr && partition->storage != table.storage;
  // Anywhere else, new files read as the table's other new files do.
  const bool mixes_formats = is_stale && !overwrite && partition->storage->input_format != table.storage->input_format;
  if (is_stale || (root != table.location && !HasPlaceholderLocation(table))) run.watch(subject, Strings{name});
  if (table.IsPartitioned() && partition == nullptr) {
    subject.added_partitions.insert(name);
    subject.AddPartition({name, JoinPath(root, name), table.storage});
    if (root != table.location) run.simulated.NoteMoved(subject);
    run.simulated.directories.Make(run.simulated.Identity(JoinPath(root, name)));
  } else if (is_stale && (overwrite || mixes_formats) &&
             !goes_to_path) {  // It takes the table's format, and keeps its columns.
    StorageDescriptor storage = *table.storage;
    storage.columns = partition->storage->columns;
    partition->storage = std::make_shared<StorageDescriptor>(std::move(storage));
  }
  run.written_partitions.emplace_back(&subject, name);
  WriteFiles(run, subject, table.IsPartitioned() ? subject.FindPartition(name)->location : root, overwrite);
}

}  // namespace

void WriteFiles(Execution& run, SimulatedTable& subject, const std::string& location, bool overwrite) {
  const Table& table = subject.table;
  const FileFormat format = IntendedFormat(table, *table.storage);
  if (!format.IsKnown() || !HasPlainFiles(KindOf(table))) return;
  const Fields columns = run.runner.IsSpark() ? ColumnsInSpark(run.runner, table) : table.columns();
  FileGroup files = FilesWritten(format, columns, run.runner.ddl().writes_orc_column_names, location);
  const std::shared_ptr<const FileGroup>& last = subject.last_written;
  const bool as_last = last && subject.last_storage == table.storage &&
                       last->layout.traits.schema->named == files.layout.traits.schema->named &&
                       SameFields(subject.known.at(last).truth, columns) &&
                       subject.known.at(last).owners == NamesOf(columns);
  if (!as_last) {
    subject.last_written = std::make_shared<FileGroup>(std::move(files));
    subject.last_storage = table.storage;
    subject.known[last] = {columns, NamesOf(columns)};
  }
  run.simulated.directories.Write(run.simulated.Identity(location), last, overwrite);
}

Status Run(Execution& run, const Insert& insert) {
  std::vector<std::tuple<SimulatedTable*, std::string, bool>> places;
  for (const InsertTarget& target : insert.targets) {
    HM_ASSIGN(SimulatedTable* const subject, run.simulated.Open(target.table.FullName()));
    const Table& table = subject->table;
    if (KindOf(table) == TableKind::kView) return Invalid("{} is a view", table.FullName());
    HM_TRY(CheckSparkFindsFiles(run, table));
    const bool is_of_format = IsOfTableFormat(KindOf(table));
    HM_ASSIGN(std::string name, is_of_format ? "" : PartitionWritten(table, target));
    HM_TRY(CheckPartitionValues(run, table, target.partition));
    const InsertFit fit = FitOf(target, &table, run.shapes.Of(*target.query));
    if (!fit.wrong_count.empty() &&
        (!run.runner.IsSpark() || ColumnsInSpark(run.runner, table).size() == table.columns().size()) &&
        (KindOf(table) == TableKind::kPlain || KindOf(table) == TableKind::kAcid))
      return Invalid("{}", fit.wrong_count);
    if (!is_of_format) places.emplace_back(subject, std::move(name), target.overwrite);
  }
  for (const auto& [subject, name, overwrites] : places) Write(run, *subject, name, overwrites);
  return {};
}

}  // namespace hivemend
