#include "base/wording.h"
#include "engines/table_reading.h"
#include "rules/analysis/intent.h"
#include "whatif/ddl/execution.h"

namespace hivemend {
namespace {

using Records = std::vector<ColumnRecord>;

Result<std::size_t> PlaceOf(const Records& columns, const std::string& name) {
  Strings names;
  for (const ColumnRecord& column : columns) {
    if (EqualsIgnoringCase(column.name, name)) return names.size();
    names.push_back(column.name);
  }
  return Invalid("{}", NoSuch("column", name, names));
}

bool SameRecords(const Records& a, const Records& b) {
  return std::ranges::equal(a, b, [](const ColumnRecord& one, const ColumnRecord& other) {
    return one.name == other.name && one.type == other.type && one.comment == other.comment;
  });
}

/// Works out the list that one statement makes of a table's or a partition's.
class ColumnEditor {
 public:
  ColumnEditor(const ScriptRunner& runner, const Table& table, const AlterTable& alter)
      : runner_(runner), table_(table), alter_(alter) {}

  Status Edit(StorageDescriptor& storage) const {
    Records columns = ReportedColumns(storage)->records;
    if (const auto* add = std::get_if<AddColumns>(&alter_.change)) {
      if (std::ranges::any_of(add->columns,
                              [](const ColumnDefinition& each) { return each.first || !each.after.empty(); }))
        return Invalid("ADD COLUMNS takes neither FIRST nor AFTER");
      HM_TRY(CheckOwnSchema(storage));
      columns.append_range(RecordsOf(add->columns));
    } else if (const auto* replace = std::get_if<ReplaceColumns>(&alter_.change)) {
      HM_TRY(CheckReplace(storage, replace->columns.size()));
      columns = RecordsOf(replace->columns);
    } else if (const auto* change = std::get_if<ChangeColumn>(&alter_.change);
               change != nullptr && !change->spark_syntax) {
      HM_TRY(Change(storage, *change, columns));
    } else {
      return Invalid("that is Spark's syntax; Hive has CHANGE COLUMN and REPLACE COLUMNS");
    }
    HM_TRY(CheckNames(columns, *table_.partition_keys));
    for (const ColumnRecord& column : columns) {
      if (column.name.contains('.') && !FindField(storage.columns->fields, column.name))
        return Invalid("a column cannot be named {}", column.name);
    }
    for (std::size_t i = 0; i < columns.size(); ++i) columns[i].index = static_cast<std::int64_t>(i);
    storage.columns = ColumnList::From(std::move(columns));
    return {};
  }

 private:
  bool GuardsEvolution() const {
    return runner_.ddl().guards_schema_evolution &&
           (runner_.Setting("hive.exec.schema.evolution", "true") == "true" || KindOf(table_) == TableKind::kAcid);
  }

  Status CheckOwnSchema(const StorageDescriptor& storage) const {
    if (HasAvroSchemaProperty(table_) && storage.serde.ends_with("AvroSerDe") &&
        runner_.ddl().refuses_avro_column_changes)
      return Invalid("its columns come from its Avro schema, which must be changed instead");
    return {};
  }

  Status CheckReplace(const StorageDescriptor& storage, std::size_t count) const {
    const std::string serde = storage.serde.substr(storage.serde.rfind('.') + 1);
    const bool allowed = Contains({"LazySimpleSerDe", "MetadataTypedColumnsetSerDe", "ColumnarSerDe",
                                   "ParquetHiveSerDe", "DynamicSerDe"},
                                  serde) ||
                         (serde == "OrcSerde" && runner_.ddl().replaces_orc_columns);
    if (!allowed) return Invalid("it does not support REPLACE COLUMNS for {}", serde);
    if (count >= storage.columns->records.size()) return {};
    if (serde == "OrcSerde" && GuardsEvolution())
      return Invalid("it cannot drop a column of an ORC table while hive.exec.schema.evolution is on");
    if (serde == "ParquetHiveSerDe" && runner_.ddl().guards_parquet_replace && GuardsEvolution() &&
        table_.IsPartitioned() && !alter_.cascade)
      return Invalid("it drops a column of a partitioned Parquet table only with CASCADE");
    return {};
  }

  Status Change(const StorageDescriptor& storage, const ChangeColumn& change, Records& columns) const {
    HM_TRY(CheckOwnSchema(storage));
    if (!change.column.type) return Invalid("CHANGE COLUMN needs a type");
    const bool moves = change.first || !change.after.empty();
    if (moves && storage.input_format.ends_with("OrcInputFormat") && GuardsEvolution())
      return Invalid("it cannot move a column of an ORC table while hive.exec.schema.evolution is on");
    HM_ASSIGN(const std::size_t from, PlaceOf(columns, change.old_name));
    std::size_t to = change.first ? 0 : from;
    if (!change.after.empty()) {
      HM_ASSIGN(to, PlaceOf(columns, change.after));
      if (to == from) return Invalid("a column cannot come after itself");
      to += to < from ? 1 : 0;
    }
    ColumnRecord changed{change.column.name, ToString(*change.column.type),
                         change.column.comment.value_or(columns[from].comment)};
    columns.erase(columns.begin() + static_cast<std::ptrdiff_t>(from));
    columns.insert(columns.begin() + static_cast<std::ptrdiff_t>(to), std::move(changed));
    return {};
  }

  const ScriptRunner& runner_;
  const Table& table_;
  const AlterTable& alter_;
};

Status CheckSparkChange(const Fields& columns, const ChangeColumn& change) {
  const std::optional<std::size_t> place = FindField(columns, change.old_name);
  if (!place) return Invalid("{}", NoSuch("column", change.old_name, NamesOf(columns)));
  const bool retypes = change.column.type && !SameType(*change.column.type, columns[*place].type);
  if (retypes || change.column.name != change.old_name || change.first || !change.after.empty())
    return Invalid("it changes only the comment of such a table's column; Hive can rename, retype and move one");
  return {};
}

Status AlterInSpark(Execution& run, SimulatedTable& subject, const AlterTable& alter) {
  if (alter.cascade || alter.says_restrict || !alter.partition.empty())
    return Invalid("it does not support CASCADE or RESTRICT, and cannot change a partition's columns");
  Fields columns = ColumnsInSpark(run.runner, subject.table);
  if (const auto* add = std::get_if<AddColumns>(&alter.change)) {
    for (const ColumnDefinition& column : add->columns) {
      if (column.first || !column.after.empty() || column.name.contains('.'))
        return Invalid("it adds a column to such a table only at the end");
      columns.push_back({column.name, column.type.value_or(Type())});
    }
  } else if (const auto* change = std::get_if<ChangeColumn>(&alter.change)) {
    if (change->spark_syntax && !run.runner.ddl().has_alter_column)
      return Invalid("that syntax needs Spark 3 or later");
    if (!change->spark_syntax && change->column.type && change->column.name != change->old_name)
      return Invalid("it cannot rename a column; run the statement in Hive");
    HM_TRY(CheckSparkChange(columns, *change));
  } else {
    return Invalid("it cannot drop or replace the columns of such a table; use REPLACE COLUMNS in Hive");
  }
  Records records = RecordsOf(columns);
  HM_TRY(CheckNames(records, *subject.table.partition_keys));
  for (const ColumnRecord& old : subject.table.storage->columns->records) {
    if (const Result<std::size_t> place = PlaceOf(records, old.name)) records[*place].comment = old.comment;
  }
  if (const auto* change = std::get_if<ChangeColumn>(&alter.change)) {
    HM_ASSIGN(const std::size_t place, PlaceOf(records, change->old_name));
    records[place].comment = change->column.comment.value_or(records[place].comment);
  }
  Table& table = subject.table;
  StorageDescriptor storage = *table.storage;
  storage.columns = ColumnList::From(std::move(records));
  const Status allowed = CheckTypeChange(run, table.columns(), storage.columns->fields);
  if (!allowed) {  // For its own tables, Spark then tries a list that tells the metastore nothing.
    storage.columns = SparkPlaceholderColumns();
    if (SparkProvider(table).empty() || !CheckTypeChange(run, table.columns(), storage.columns->fields)) return allowed;
  }
  if (KindOf(table) == TableKind::kSparkOnly) run.effects.refusal_by_default.clear();
  run.watch(subject, std::nullopt);
  table.storage = std::make_shared<StorageDescriptor>(std::move(storage));
  WriteSparkSchema(run.runner, columns, table);
  return {};
}

Status AlterPartitionColumns(Execution& run, SimulatedTable& subject, const AlterTable& alter) {
  if (alter.cascade) return Invalid("CASCADE cannot be combined with PARTITION");
  HM_ASSIGN(const std::vector<Partition*> partitions, WatchPartitions(run, subject, alter.partition));
  const ColumnEditor editor(run.runner, subject.table, alter);
  return ChangeStorages(partitions, [&](StorageDescriptor& storage) {
    if (storage.serde.ends_with("AvroSerDe")) storage.columns = ReportedColumns(*subject.table.storage);
    return editor.Edit(storage);
  });
}

Status AlterInHive(Execution& run, SimulatedTable& subject, const AlterTable& alter) {
  if (!alter.partition.empty()) return AlterPartitionColumns(run, subject, alter);
  Table& table = subject.table;
  if (alter.cascade && !table.IsPartitioned()) return Invalid("CASCADE is only for partitioned tables");
  const std::shared_ptr<const ColumnList> before = table.storage->columns;
  StorageDescriptor storage = *table.storage;
  HM_TRY(ColumnEditor(run.runner, table, alter).Edit(storage));

  HM_TRY(CheckTypeChange(run, before->fields, storage.columns->fields));
  const bool unchanged = SameRecords(before->records, storage.columns->records);
  if (unchanged && alter.cascade && storage.serde.ends_with("AvroSerDe") && !StalePartitions(subject).empty())
    return Unsupported("whether it cascades an unchanged list depends on comments that Avro's serde generates");
  for (const std::string& name : storage.bucket_columns) {
    if (run.runner.ddl().guards_bucket_columns && !FindField(storage.columns->fields, name) &&
        !std::holds_alternative<ChangeColumn>(alter.change))
      return Invalid("the table is bucketed by {}", name);
  }
  run.watch(subject, std::nullopt);
  table.storage = std::make_shared<StorageDescriptor>(std::move(storage));
  if (const auto* change = std::get_if<ChangeColumn>(&alter.change)) {
    run.renames = {{change->old_name, change->column.name}};
    ApplyRenames(subject, run.renames);
  } else if (std::holds_alternative<ReplaceColumns>(alter.change)) {
    InferRenames(run, subject, before->fields);
  }
  if (!alter.cascade || unchanged) return {};
  run.effects.cascaded = subject.partitions.size();
  const std::string timeout = run.runner.Setting("hive.metastore.client.socket.timeout", "600");
  const std::int64_t count = ParseInteger(timeout.substr(0, timeout.find_first_not_of("0123456789"))).value_or(600);
  run.effects.timeout_seconds = timeout.ends_with("ms") ? count / 1000
                                : timeout.contains('m') ? std::min<std::int64_t>(count, INT32_MAX) * 60
                                                        : count;
  Cascade(subject);
  return {};
}

}  // namespace

Records RecordsOf(const ColumnDefinitions& columns) {
  Records records;
  for (const ColumnDefinition& column : columns)
    records.push_back(
        {column.name, ToString(column.type.value_or(Type())), column.comment.value_or(""), std::ssize(records)});
  return records;
}

Records RecordsOf(const Fields& columns) {
  Records records;
  for (const Field& column : columns)
    records.push_back({Lower(column.name), ToString(column.type), "", std::ssize(records)});
  return records;
}

Status CheckNames(const Records& columns, const ColumnList& keys) {
  std::set<std::string> names;
  for (const Records* list : {&columns, &keys.records}) {
    for (const ColumnRecord& column : *list) {
      if (!names.insert(Lower(column.name)).second)
        return Invalid("the table would have two columns named {}", column.name);
    }
  }
  return {};
}

void ApplyRenames(SimulatedTable& subject, const Renames& renames) {
  for (auto& [group, known] : subject.known) {
    const bool named = group->layout.traits.schema && group->layout.traits.schema->named;
    for (std::size_t i = 0; i < known.owners.size(); ++i) {
      const auto renamed = renames.find(Lower(known.owners[i]));
      if (renamed == renames.end()) continue;
      known.owners[i] = renamed->second;
      if (!named) known.truth[i].name = renamed->second;
    }
  }
}

void InferRenames(Execution& run, SimulatedTable& subject, const Fields& before) {
  const Fields& after = subject.table.columns();
  const Intent intent = IntendedSources(after, before);
  for (std::size_t i = 0; i < after.size(); ++i) {
    if (const std::optional<std::size_t> source = intent[i]) run.renames[Lower(before[*source].name)] = after[i].name;
  }
  ApplyRenames(subject, run.renames);
}

void Cascade(SimulatedTable& subject) {
  static_cast<void>(ChangeStorages(PartitionsCovered(subject, {}).value_or({}), [&](StorageDescriptor& storage) {
    storage.columns = subject.table.storage->columns;
    return Status();
  }));
}

Status AlterColumns(Execution& run, SimulatedTable& subject, const AlterTable& alter) {
  if (subject.types_guessed)
    return Unsupported("the table was created with CREATE TABLE AS SELECT, and not all of its column types are known");
  if (!subject.table.storage->columns->problem.empty())
    return Unsupported("{}", subject.table.storage->columns->problem);
  const Fields before = subject.table.columns();
  const auto* change = std::get_if<ChangeColumn>(&alter.change);
  if (change != nullptr && change->may_be_sparks_retype && run.runner.IsSpark()) {
    AlterTable retype = alter;
    retype.change = ChangeColumn{change->old_name,
                                 {change->old_name, change->column.type, change->column.comment},
                                 change->first,
                                 change->after,
                                 true};
    return AlterColumns(run, subject, retype);
  }
  if (change != nullptr && Contains(subject.skewed_columns, change->old_name))
    return Invalid("the table is skewed by {}", change->old_name);
  HM_TRY(run.runner.IsSpark() ? AlterInSpark(run, subject, alter) : AlterInHive(run, subject, alter));
  if (SameFields(before, subject.table.columns()) || KindOf(subject.table) != TableKind::kPlain) return {};
  run.effects.stale_partitions = StalePartitions(subject);
  return {};
}

}  // namespace hivemend
