#include "repair/plan/shadow_sql.h"

#include <algorithm>

#include "base/wording.h"
#include "model/partition_name.h"
#include "model/shown_parameters.h"
#include "repair/plan/cutover_steps.h"
#include "repair/steps/hiveql.h"
#include "sql/ddl_text.h"
#include "sql/quoting.h"
#include "types/datetime.h"

namespace hivemend {
namespace {

std::string OutputFormatOf(const FileFormat& format) {
  const std::map<Container, const char*> names{{Container::kText, "HiveIgnoreKeyTextOutputFormat"},
                                               {Container::kParquet, "parquet.MapredParquetOutputFormat"},
                                               {Container::kOrc, "orc.OrcOutputFormat"},
                                               {Container::kAvro, "avro.AvroContainerOutputFormat"},
                                               {Container::kSequence, "HiveSequenceFileOutputFormat"},
                                               {Container::kRcFile, "RCFileOutputFormat"}};
  return fmt::format("org.apache.hadoop.hive.ql.io.{}", names.at(format.container));
}

std::string QuotedNames(const Strings& names) {
  Strings quoted;
  for (const std::string& name : names) quoted.push_back(HiveName(name));
  return Join(quoted, ", ");
}

Parameters Shown(Parameters parameters) {
  std::erase_if(parameters, [](const auto& each) { return !MayBeShown(state::kParameter + each.first, each.second); });
  return parameters;
}

/// The keys that a script leaves out, since their values may be secret.
Strings KeysWithheld(const Table& table) {
  Strings keys;
  for (const Parameters* parameters : {&table.parameters, &table.storage->serde_parameters}) {
    for (const auto& [key, value] : *parameters) {
      const std::string field = state::kParameter + key;
      if (!MayBeShown(field, value) && !IsStatistic(field) && !IsStamp(field)) keys.push_back(key);
    }
  }
  return keys;
}

std::string CreateStatement(const Table& table, const StorageDescriptor& storage, bool is_external) {
  std::string text = fmt::format("CREATE {}TABLE {} {}", is_external ? "EXTERNAL " : "", HiveName(table.name),
                                 HiveDefinitions(*storage.columns));
  if (table.IsPartitioned()) text += " PARTITIONED BY " + HiveDefinitions(*table.partition_keys);
  if (storage.buckets > 0)
    text += fmt::format(" CLUSTERED BY ({}) INTO {} BUCKETS", QuotedNames(storage.bucket_columns), storage.buckets);
  text += " ROW FORMAT SERDE " + HiveString(storage.serde);
  if (const Parameters shown = Shown(storage.serde_parameters); !shown.empty())
    text += " WITH SERDEPROPERTIES " + HivePairs(shown);
  text += fmt::format(" STORED AS INPUTFORMAT {} OUTPUTFORMAT {}", HiveString(storage.input_format),
                      HiveString(OutputFormatOf(DeclaredFormat(table, storage))));
  if (is_external) text += " LOCATION " + HiveString(table.location);
  const Parameters shown = Shown(table.parameters);
  return text + (shown.empty() ? "" : " TBLPROPERTIES " + HivePairs(shown));
}

/// A table over the files of one layout, under their true names and types.
struct Reader {
  StorageDescriptor storage;
  Strings selected;
  PartitionSet partitions;
};

Result<std::string> Selected(const BatchRewrite& batch, const ColumnSource& source, const Type& type) {
  const Layout& layout = *batch.batch->layout;
  if (!source.from)
    return type.IsNested() ? Unsupported("HiveQL has no NULL of the type of {}", source.name)
                           : Result<std::string>("NULL");
  const Field& stored = batch.stored[*source.from];
  const Field& in_file = layout.format.HasSchema() ? layout.traits.schema->columns[*source.from] : stored;
  if (layout.format.serde == Serde::kOrc && in_file.name != Lower(in_file.name))
    return Unsupported("not every Hive finds {} in ORC, because of its capital letters", in_file.name);
  const bool is_lost = std::ranges::any_of(LostColumnsOf(batch), [&](const std::string& path) {
    return EqualsIgnoringCase(TopLevelName(path), source.name);
  });
  const bool is_all_lost =
      source.fill && layout.counts.decimals_lost == layout.counts.rows && LostColumnsOf(batch).size() == 1;
  if (is_lost && !is_all_lost)
    return Unsupported("Hive cannot read {}, and only some of its cells are lost", source.name);
  if (type.IsNested() && layout.format.HasSchema() && !SameType(stored.type, type))
    return Unsupported("HiveQL cannot convert {} to its new type", source.name);
  const std::string value = is_lost ? source.fill.value_or("") : HiveName(stored.name);
  return source.becomes ? fmt::format("CAST({} AS {})", value, HiveType(type)) : value;
}

Result<Reader> ReaderOf(const BatchRewrite& batch, const Fields& declared) {
  if (!batch.obstacle.empty()) return Invalid("{}", batch.obstacle);
  Reader reader{*batch.batch->layout->storage, {}, batch.batch->partitions};
  std::vector<ColumnRecord> columns;
  for (const Field& field : batch.stored) {
    const std::string name = field.name == kNoColumn || field.name.contains(' ')
                                 ? fmt::format("unused_{}", columns.size() + 1)
                                 : Lower(field.name);
    const bool is_text = field.type.kind == Kind::kBinary && FindField(declared, name).transform([&](std::size_t i) {
      return declared[i].type.IsText();
    }) == true;
    columns.push_back({name, is_text ? "string" : ToString(field.type), "", std::ssize(columns)});
  }
  reader.storage.columns = ColumnList::From(std::move(columns));
  reader.storage.buckets = -1;
  std::erase_if(reader.storage.serde_parameters, [](const auto& each) { return each.first.starts_with("columns"); });
  for (std::size_t i = 0; i < declared.size(); ++i) {
    HM_ASSIGN(reader.selected.emplace_back(), Selected(batch, batch.mapping[i], declared[i].type));
  }
  return reader;
}

class ShadowScript {
 public:
  ShadowScript(const TablePlanner& planner, Table after)
      : planner_(planner), before_(planner.draft.table()), shadow_(std::move(after)) {
    shadow_.name = SplitTableName(NameBeside(planner, "shadow")).second;
    backup_ = SplitTableName(NameBeside(planner, "backup")).second;
    const bool is_managed = before_.type == "MANAGED_TABLE";
    // After a slash it would lie within the old directory, and be removed with that.
    const std::string stem = before_.location.substr(0, before_.location.find_last_not_of('/') + 1);
    shadow_.location = is_managed ? "" : fmt::format("{}_{}", stem, Now());
    std::erase_if(shadow_.parameters, [](const auto& each) {
      const std::string field = state::kParameter + each.first;
      return IsStatistic(field) || IsStamp(field) ||
             Contains({"EXTERNAL", "TRANSLATED_TO_EXTERNAL", "columns", "columns.types"}, each.first);
    });
  }

  Status Write(const std::vector<Reader>& readers) {
    sql.statements = {CreateStatement(shadow_, *shadow_.storage, !shadow_.location.empty()),
                      "SET hive.compute.query.using.stats=false"};
    if (before_.IsPartitioned()) AllowPartitions();
    if (shadow_.storage->buckets > 0 && planner_.context.warehouse_view.MetastoreVersion() < "2")
      sql.statements.emplace_back("SET hive.enforce.bucketing=true");
    if (readers.empty()) Insert(before_.name, {QuotedNames(NamesOf(shadow_.columns()))});
    for (const Reader& reader : readers) HM_TRY(CopyThrough(reader));
    for (const PartitionFacts& partition : planner_.scanned.partitions) {
      if (before_.IsPartitioned() && partition.directory.rows == 0 && !partition.name.contains(kDefaultPartition))
        Say("ALTER TABLE {} ADD IF NOT EXISTS {}", HiveName(shadow_.name), HivePartitionSpec(partition.name));
    }
    Say("SELECT assert_true(min(n) = max(n)) FROM (SELECT count(*) n FROM {} UNION ALL SELECT count(*) n FROM {}) "
        "counts",
        HiveName(before_.name), HiveName(shadow_.name));
    Rename(before_.name, backup_, before_.location);
    Say("ALTER TABLE {} SET TBLPROPERTIES {}", HiveName(backup_), HivePairs({{kBackupOf, before_.FullName()}}));
    Rename(shadow_.name, before_.name, shadow_.location);
    Say("ANALYZE TABLE {}{} COMPUTE STATISTICS", HiveName(before_.name), PartitionClause());
    sql.rollback = {
        fmt::format("ALTER TABLE {} RENAME TO {}", HiveName(before_.name), HiveName(shadow_.name)),
        fmt::format("ALTER TABLE {} RENAME TO {}", HiveName(backup_), HiveName(before_.name)),
        fmt::format("ALTER TABLE {} UNSET TBLPROPERTIES ({})", HiveName(before_.name), HiveString(kBackupOf)),
        fmt::format("DROP TABLE {}", HiveName(shadow_.name))};
    if (!before_.spark_path.empty()) sql.rollback.push_back(SetPath(before_.name, before_.spark_path));
    return {};
  }

  const Table& shadow() const { return shadow_; }
  const std::string& backup() const { return backup_; }

  HiveQl sql;

 private:
  template <typename... Args>
  void Say(fmt::format_string<Args...> format, Args&&... args) {
    sql.statements.push_back(fmt::format(format, std::forward<Args>(args)...));
  }

  static std::string SetPath(const std::string& name, const std::string& path) {
    return fmt::format("ALTER TABLE {} SET SERDEPROPERTIES {}", HiveName(name), HivePairs({{"path", path}}));
  }

  std::string PartitionClause() const {
    return before_.IsPartitioned() ? fmt::format(" PARTITION ({})", QuotedNames(NamesOf(before_.keys()))) : "";
  }

  void AllowPartitions() {
    const std::size_t most = std::max<std::size_t>(2 * planner_.scanned.partitions.size(), 1000);
    Say("SET hive.exec.dynamic.partition=true");
    Say("SET hive.exec.dynamic.partition.mode=nonstrict");
    Say("SET hive.exec.max.dynamic.partitions={}", most);
    Say("SET hive.exec.max.dynamic.partitions.pernode={}", most);
  }

  void Insert(const std::string& source, Strings selected) {
    if (before_.IsPartitioned()) selected.push_back(QuotedNames(NamesOf(before_.keys())));
    Say("INSERT OVERWRITE TABLE {}{} SELECT {} FROM {}", HiveName(shadow_.name), PartitionClause(),
        Join(selected, ", "), HiveName(source));
  }

  Status CopyThrough(const Reader& reader) {
    Table files = shadow_;
    files.name = SplitTableName(NameBeside(planner_, "files")).second;
    files.location = before_.location;
    std::erase_if(files.parameters, [](const auto& each) {
      return !BearsOnReading(state::kParameter + each.first) || each.first.starts_with("spark.");
    });
    files.parameters.insert({{"external.table.purge", "false"}, {"discover.partitions", "false"}});
    sql.statements.push_back(CreateStatement(files, reader.storage, true));
    for (const std::uint32_t partition : before_.IsPartitioned() ? reader.partitions : PartitionSet()) {
      const std::string& name = planner_.scanned.partitions[partition].name;
      if (name.contains(kDefaultPartition)) return Unsupported("HiveQL cannot add the partition {}", name);
      Say("ALTER TABLE {} ADD {} LOCATION {}", HiveName(files.name), HivePartitionSpec(name),
          HiveString(planner_.scanned.LocationOf(partition)));
    }
    Insert(files.name, reader.selected);
    Say("DROP TABLE {}", HiveName(files.name));
    return {};
  }

  /// Hive moves a managed table that lies at its usual place, and leaves Spark's `path` behind.
  void Rename(const std::string& from, const std::string& to, const std::string& location) {
    Say("ALTER TABLE {} RENAME TO {}", HiveName(from), HiveName(to));
    const SimulatedCatalog& simulated = planner_.draft.simulated();
    const bool moves = location.empty() || (before_.DropDeletesData() &&
                                            simulated.Identity(location) ==
                                                simulated.Identity(simulated.DefaultLocation(before_.database, from)));
    if (!before_.spark_path.empty())
      sql.statements.push_back(SetPath(to, moves ? simulated.DefaultLocation(before_.database, to) : location));
  }

  const TablePlanner& planner_;
  const Table& before_;
  Table shadow_;
  std::string backup_;
};

/// Layouts that differ only in what HiveQL does not say, such as their codec, share one.
Result<std::vector<Reader>> ReadersOf(const TableFacts& facts, const std::vector<BatchRewrite>& batches,
                                      const Fields& declared) {
  std::map<std::string, Reader> alike;
  for (const BatchRewrite& batch : batches) {
    if (!batch.batch->layout->HasRows() && batch.obstacle.empty()) continue;
    HM_ASSIGN(const Reader reader, ReaderOf(batch, declared));
    const std::string key = ToJson(StateOf(reader.storage)).Dump() + Join(reader.selected, ",");
    AddTo(alike.try_emplace(key, reader).first->second.partitions, reader.partitions);
  }
  std::vector<Reader> readers;
  std::set<std::uint32_t> taken;
  for (auto& [key, reader] : alike) {
    for (const std::uint32_t partition : reader.partitions) {
      if (!taken.insert(partition).second)
        return Unsupported("{}the files have several schemas, and HiveQL reads a directory with one schema",
                           InPartition(facts.partitions[partition].name));
    }
    readers.push_back(std::move(reader));
  }
  return readers;
}

}  // namespace

Status ProposeShadowSql(TablePlanner& planner, const ColumnChange& change, const std::vector<BatchRewrite>& batches) {
  const Table& table = planner.draft.table();
  if (table.database.starts_with('@')) return Unsupported("HiveQL cannot name a catalog");
  if (!DeclaredFormat(table, *table.storage).IsKnown()) return Unsupported("hivemend does not model its serde");
  if (table.storage->buckets > 0 && !IsBucketedByHive(table)) return Unsupported("only Spark can fill its buckets");
  HM_ASSIGN(Table after, WithColumns(table, change.columns));
  const Result<std::vector<Reader>> readers = ReadersOf(planner.scanned, batches, after.columns());
  ShadowScript script(planner, std::move(after));
  if (const Status written = readers.and_then([&](const auto& each) { return script.Write(each); }); !written)
    return Invalid("{}; plan it without --emit sql", written.error().message);
  planner.steps.push_back(
      {.type = &step_type::kRunSql,
       .table = planner.planned.name,
       .rule = change.rule,
       .summary =
           fmt::format("copy the rows into {}, and keep the old table as {}", script.shadow().name, script.backup()),
       .evidence = Proved("each column is selected by name, and the script stops unless the counts agree"),
       .changes = {{{""}}},
       .sql = std::move(script.sql.statements),
       .rollback_sql = std::move(script.sql.rollback)});
  if (const Strings keys = KeysWithheld(planner.scanned.table); !keys.empty())
    planner.Caution(fmt::format("The script leaves out {}, whose values may be secret. Copy them from {} afterwards.",
                                Listed(keys, keys.size()), script.backup()));
  planner.planned.offline = "rows that are written to it are not copied, and for a moment no table has its name";
  planner.Caution(fmt::format(
      "The new table has a new owner, and no grants, constraints or SORTED BY{}. Drop {} once it is no longer needed.",
      script.shadow().location.empty() ? "" : ", and its location is " + script.shadow().location, script.backup()));
  return {};
}

}  // namespace hivemend
