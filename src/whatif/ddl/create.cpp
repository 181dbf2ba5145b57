#include "model/location.h"
#include "sql/lexer.h"
#include "whatif/ddl/execution.h"

namespace hivemend {
namespace {

using Records = std::vector<ColumnRecord>;

Status CheckNewName(const Execution& run, const QualifiedName& name) {
  if (!run.simulated.databases.contains(name.database))
    return Fail(ErrorKind::kAbsent, "there is no database {}", name.database);
  if (run.simulated.Exists(name.FullName())) return Invalid("{} exists", name.FullName());
  return {};
}

/// Empty when the query's columns are not known.
Records ColumnsOf(const ResultShape& shape, bool& types_guessed) {
  types_guessed = !shape.complete;
  Records records;
  for (const ResultColumn& column : shape.complete ? std::span(shape.columns) : std::span<const ResultColumn>()) {
    types_guessed = types_guessed || !column.type;
    std::string name = column.name.empty() ? fmt::format("_c{}", records.size()) : column.name;
    if (column.name.empty() && std::ranges::contains(shape.columns, name, &ResultColumn::name)) name += "_1";
    records.push_back({name, ToString(column.type.value_or(Type())), "", std::ssize(records)});
  }
  return records;
}

class TableMaker {
 public:
  TableMaker(Execution& run, const CreateTable& create)
      : run_(run), runner_(run.runner), create_(create), provider_(create.provider == "hive" ? "" : create.provider) {
    table_.database = create.table.database;
    table_.name = create.table.name;
    storage_.serde_parameters = {{"serialization.format", "1"}};
  }

  Status Make() && {
    HM_TRY(CheckSyntax());
    HM_TRY(create_.like ? CopyFrom(*create_.like) : Declare());
    const std::string given =
        create_.location.empty() ? std::string(Lookup(create_.options, "path")) : create_.location;
    const bool external = create_.external || runner_.ddl().is_athenas || (runner_.IsSpark() && !given.empty());
    for (const auto& [key, value] : create_.properties)
      table_.parameters[EqualsIgnoringCase(key, "transactional") ? "transactional" : key] = value;
    if (external) table_.parameters["EXTERNAL"] = "TRUE";
    if (!create_.format.storage_handler.empty()) table_.parameters["storage_handler"] = create_.format.storage_handler;
    // From Hive 4 only a transactional table stays managed.
    if (run_.simulated.metastore_version[0] >= '4' && !IsTrue(table_.parameters, "EXTERNAL") &&
        !IsTrue(table_.parameters, "transactional")) {
      for (const char* key : {"EXTERNAL", "TRANSLATED_TO_EXTERNAL", "external.table.purge"})
        table_.parameters[key] = "TRUE";
    }
    table_.type = IsTrue(table_.parameters, "EXTERNAL") ? "EXTERNAL_TABLE" : "MANAGED_TABLE";
    table_.location =
        given.empty() ? run_.simulated.DefaultLocation(table_.database, table_.name) : run_.simulated.Qualified(given);
    if (storage_.serde_parameters.contains("path"))
      table_.spark_path = storage_.serde_parameters.extract("path").mapped();
    DeriveColumns(table_, storage_);
    table_.storage = std::make_shared<StorageDescriptor>(storage_);
    if (runner_.IsSpark() && !IsOfFormat()) WriteSparkSchema(runner_, table_.columns(), table_);
    const std::string location = table_.location;
    if (IsOfFormat() && !provider_.empty()) {
      table_.parameters["spark.sql.sources.provider"] = provider_;
    } else if (!provider_.empty()) {
      MakeDataSource(runner_, provider_, create_.options, table_);
    }
    HM_TRY(CheckTransactional(run_, table_));
    if (create_.like && !runner_.ddl().like_tracks_partitions) table_.parameters.erase("spark.sql.partitionProvider");
    if (table_.location.empty())
      table_.location = run_.simulated.DefaultLocation(table_.database, table_.name) + "-__PLACEHOLDER__";
    return Register(location, !given.empty());
  }

 private:
  TableKind KindDeclared() const {
    Table declared{.parameters = create_.properties};
    declared.parameters.insert(
        {{"spark.sql.sources.provider", create_.provider}, {"storage_handler", create_.format.storage_handler}});
    return KindOf(declared);
  }
  bool IsOfFormat() const { return IsOfTableFormat(KindDeclared()); }

  Status CheckSyntax() const {
    if (IsOfFormat())
      return runner_.IsSpark() || create_.provider.empty() ? Status() : Invalid("USING is Spark's; Hive has STORED BY");
    if (create_.or_replace || create_.has_transforms) {
      const char* const what = create_.or_replace ? "REPLACE TABLE" : "a function among the partition keys";
      return runner_.IsSpark() && create_.provider.empty()
                 ? Unsupported("{} depends on the catalog's default format", what)
                 : Invalid("{} is only for Iceberg, Delta and the like", what);
    }
    if (create_.query && !create_.columns.empty()) return Invalid("CREATE TABLE AS SELECT cannot have a column list");
    if (runner_.IsSpark()) {
      if (create_.external && create_.location.empty() && !create_.options.contains("path"))
        return Invalid("an external table needs a LOCATION");
      if (!provider_.empty() && !create_.format.empty())
        return Invalid("USING cannot be combined with STORED AS or ROW FORMAT");
      return {};
    }
    if (!create_.provider.empty()) return Invalid("USING is Spark's; Hive has STORED AS");
    if (create_.query && create_.external && !runner_.ddl().selects_into_any_table)
      return Invalid("CREATE TABLE AS SELECT cannot create an external table");
    if (create_.query && !create_.keys.empty() && !runner_.ddl().selects_into_any_table)
      return Invalid("CREATE TABLE AS SELECT cannot create a partitioned table");
    return {};
  }

  /// Spark may name columns as keys, which takes them out of the list.
  Result<Records> TakeKeys(Records& columns) const {
    Records keys = RecordsOf(create_.keys);
    // Iceberg and Delta leave them where they are, and add those that come with a type.
    if (IsOfFormat() && KindDeclared() != TableKind::kHudi) {
      for (std::size_t i = 0; i < keys.size(); ++i) {
        if (create_.keys[i].type) columns.push_back({keys[i].name, keys[i].type, keys[i].comment, std::ssize(columns)});
      }
      return Records();
    }
    for (std::size_t i = 0; i < keys.size(); ++i) {
      if (create_.keys[i].type || types_guessed_) continue;
      const auto column = std::ranges::find(columns, keys[i].name, &ColumnRecord::name);
      if (column == columns.end() || (!runner_.IsSpark() && !create_.query))
        return Invalid("the partition key {} has no type", keys[i].name);
      keys[i].type = column->type;
    }
    for (const ColumnDefinition& key : create_.keys) {
      if (!key.type) std::erase_if(columns, [&](const ColumnRecord& each) { return each.name == key.name; });
    }
    for (std::size_t i = 0; i < columns.size(); ++i) columns[i].index = static_cast<std::int64_t>(i);
    return keys;
  }

  Status Declare() {
    Records columns =
        create_.query ? ColumnsOf(run_.shapes.Of(*create_.query), types_guessed_) : RecordsOf(create_.columns);
    HM_ASSIGN(Records keys, TakeKeys(columns));
    table_.partition_keys = ColumnList::From(std::move(keys));
    HM_TRY(CheckNames(columns, *table_.partition_keys));
    types_guessed_ = types_guessed_ || (columns.empty() && !create_.properties.contains("avro.schema.literal"));
    storage_.columns = ColumnList::From(std::move(columns));
    const char* hive_by_default = runner_.ddl().creates_hive_table_by_default;
    if (hive_by_default != nullptr && create_.provider.empty() && create_.format.empty() &&
        runner_.Setting("spark.sql.legacy.createHiveTableByDefault", hive_by_default) == "false") {
      provider_ = runner_.Setting("spark.sql.sources.default", "parquet");
    }
    if (provider_.empty()) {
      storage_.buckets = create_.bucketing.count;
      storage_.bucket_columns = create_.bucketing.columns;
    }
    HM_TRY(ApplyFormat(runner_, {.stored_as = runner_.Setting("hive.default.fileformat", "textfile")}, storage_));
    const bool holds_lines = Contains({"", "textfile"}, create_.format.stored_as);
    if (runner_.IsSpark() && create_.format.delimited && !holds_lines)
      return Invalid("ROW FORMAT DELIMITED is allowed only with TEXTFILE");
    return ApplyFormat(runner_, create_.format, storage_);
  }

  /// Hive copies the storage with its `path`, and none of the properties that made the source Spark's.
  Status CopyFrom(const QualifiedName& name) {
    HM_ASSIGN(const SimulatedTable* const source, run_.simulated.Open(name.FullName()));
    const Table& other = source->table;
    types_guessed_ = source->types_guessed;
    table_.partition_keys = other.partition_keys;
    if (KindOf(other) == TableKind::kView) {
      storage_.columns = other.storage->columns;
      HM_TRY(ApplyFormat(runner_, {.stored_as = "textfile"}, storage_));
    } else {
      storage_ = *other.storage;
    }
    for (const char* key : {"storage_handler", "avro.schema.literal", "avro.schema.url"}) {
      if (other.parameters.contains(key)) table_.parameters[key] = Lookup(other.parameters, key);
    }
    if (!runner_.IsSpark() || SparkProvider(other).empty()) table_.spark_path = other.spark_path;
    if (runner_.IsSpark() && create_.provider.empty() && create_.format.empty())
      provider_ = KindOf(other) == TableKind::kView ? runner_.Setting("spark.sql.sources.default", "parquet")
                                                    : SparkProvider(other);
    if (runner_.IsSpark()) storage_.columns = ColumnList::From(RecordsOf(ColumnsInSpark(runner_, other)));
    return ApplyFormat(runner_, create_.format, storage_);
  }

  Status Register(const std::string& location, bool location_given) {
    SimulatedCatalog& simulated = run_.simulated;
    const std::string identity = simulated.Identity(location);
    // A partitioned table starts with no partitions, whatever lies there.
    if (!FindPlaceholder(location).empty()) {
      simulated.directories.Settle(identity, {});
      if (!table_.IsPartitioned() && !create_.query && HasPlainFiles(KindOf(table_)))
        AddOnce(simulated.unread_locations, location);
    } else if (!table_.IsPartitioned() && HasPlainFiles(KindOf(table_))) {
      const DirectoryFacts& found =
          simulated.DirectoryAt(table_, {.location = location, .storage = table_.storage}).facts;
      if (runner_.IsSpark() && !location_given && found.files > 0 && (!provider_.empty() || create_.query))
        return Invalid("the directory {} exists, and is not empty", location);
      if (location_given && found.presence == Presence::kUnknown) AddOnce(simulated.unread_locations, location);
    }
    SimulatedTable& subject = simulated.Create(std::move(table_));
    subject.types_guessed = types_guessed_;
    subject.constraints = create_.constraints;
    subject.skewed_columns = create_.skewed_columns;
    subject.avro_schema = Lookup(subject.table.parameters, "avro.schema.literal");
    simulated.directories.Make(identity);
    if (create_.query && !subject.table.IsPartitioned()) WriteFiles(run_, subject, location, true);
    run_.created = &subject;
    return {};
  }

  Execution& run_;
  const ScriptRunner& runner_;
  const CreateTable& create_;
  std::string provider_;
  Table table_;
  StorageDescriptor storage_;
  bool types_guessed_ = false;
};

}  // namespace

Status Run(Execution& run, const CreateDatabase& create) {
  SimulatedCatalog& simulated = run.simulated;
  if (simulated.databases.contains(create.name))
    return create.if_not_exists ? Status() : Invalid("the database {} exists", create.name);
  simulated.databases[create.name] = create.location.empty() ? JoinPath(simulated.warehouse, create.name + ".db")
                                                             : simulated.Qualified(create.location);
  return {};
}

Status Run(Execution& run, const CreateTable& create) {
  if (create.if_not_exists && run.simulated.Exists(create.table.FullName())) return {};
  // Another catalog's databases are not known.
  if (create.table.database.contains('.'))
    run.simulated.databases.try_emplace(create.table.database,
                                        JoinPath(run.simulated.warehouse, create.table.database));
  if (!create.or_replace || !run.simulated.Exists(create.table.FullName())) HM_TRY(CheckNewName(run, create.table));
  return TableMaker(run, create).Make();
}

Status Run(Execution& run, const CreateView& create) {
  const Table* existing = run.simulated.Lookup(create.view.FullName());
  if (existing != nullptr && create.if_not_exists) return {};
  if (existing == nullptr && create.must_exist)
    return Fail(ErrorKind::kAbsent, "there is no view {}", create.view.FullName());
  if (existing == nullptr || !create.or_replace || KindOf(*existing) != TableKind::kView)
    HM_TRY(CheckNewName(run, create.view));
  bool types_guessed = false;
  Records columns = ColumnsOf(run.shapes.Of(*create.query), types_guessed);
  if (!create.columns.empty() && !columns.empty() && columns.size() != create.columns.size())
    return Invalid("it names {} columns for a query that has {}", create.columns.size(), columns.size());
  for (std::size_t i = 0; i < std::min(columns.size(), create.columns.size()); ++i) columns[i].name = create.columns[i];
  HM_TRY(CheckNames(columns, {}));
  Records keys;
  for (const std::string& key : create.keys) keys.push_back({key, "string", "", std::ssize(keys)});
  if (keys.size() < columns.size()) {
    const auto first_key = columns.end() - std::ssize(keys);
    if (!std::ranges::equal(first_key, columns.end(), keys.begin(), keys.end(), {}, &ColumnRecord::name,
                            &ColumnRecord::name))
      return Invalid("a view's partition keys must be its last columns");
    keys.assign(first_key, columns.end());
    for (ColumnRecord& key : keys) key.index -= first_key - columns.begin();
    columns.erase(first_key, columns.end());
  }
  if (existing != nullptr) {
    HM_ASSIGN(SimulatedTable* const replaced, run.simulated.Open(create.view.FullName()));
    if (!replaced->partitions.empty() && NamesOf(replaced->table.keys()) != create.keys)
      return Invalid("it cannot replace a view that has partitions by one with other keys");
    run.simulated.Drop(*replaced);
  }
  run.created =
      &run.simulated.Create({.database = create.view.database,
                             .name = create.view.name,
                             .type = "VIRTUAL_VIEW",
                             .storage = std::make_shared<StorageDescriptor>(ColumnList::From(std::move(columns))),
                             .partition_keys = ColumnList::From(std::move(keys))});
  run.created->types_guessed = types_guessed;
  return {};
}

}  // namespace hivemend
