#include "repair/plan/migrating.h"

#include "base/hash.h"
#include "base/wording.h"
#include "model/shown_parameters.h"
#include "repair/migration_survey.h"
#include "repair/move_safety.h"
#include "repair/plan/back_end_limits.h"
#include "repair/plan/migration_gate.h"
#include "repair/plan/migration_words.h"
#include "repair/plan/stock_migration.h"
#include "repair/preconditions.h"
#include "scan/directory_scan.h"
#include "schema/avro_schema.h"
#include "sql/quoting.h"

namespace hivemend {
namespace {

/// A timestamp has a zone if the files hold instants. Files that disagree fail their fit.
void FollowStoredClocks(Container container, const Fields& stored, const ColumnMapping& sources,
                        IcebergFields& fields) {
  for (const auto& [field, source] : std::views::zip(fields, sources)) {
    if (!source.from) continue;
    const Type& type = stored[*source.from].type;
    if (type.IsTimestamp() && field.type.IsTimestamp())
      field.type.is_wall_clock = container == Container::kOrc ? type.kind == Kind::kTimestamp : type.is_wall_clock;
    FollowStoredClocks(container, type.children, source.children, field.children);
  }
}

/// Hive leaves stale columns in the metastore where there is an Avro schema, and takes its defaults from that.
Result<Fields> DeclaredColumns(const TableFacts& facts) {
  if (facts.avro_schema.empty()) return facts.table.columns();
  HM_ASSIGN(AvroSchema schema, ParseAvroSchema(facts.avro_schema));
  for (Field& column : schema.type.children) column.name = Lower(column.name);
  return std::move(schema.type.children);
}

const EngineProfile* FirstTrino(const std::vector<EngineProfile>& engines) {
  const auto trino = std::ranges::find_if(
      engines, [](const EngineProfile& each) { return each.iceberg_migration != TrinosMigration::kNone; });
  return trino == engines.end() ? nullptr : &*trino;
}

class MigrationPlanner {
 public:
  explicit MigrationPlanner(TablePlanner& planner)
      : planner_(planner),
        facts_(planner.scanned),
        options_(planner.context.options),
        resolver_(planner.context.scan.warehouse.resolver()) {}

  MigrationVerdict Plan() && {
    std::optional<Hindrance> hindrance = Decide();
    if (hindrance) {
      verdict_.kind = hindrance->kind;
      verdict_.reason = std::move(hindrance->reason);
      // Their migration would freeze that fault too, which the files' quirks do not show.
      for (auto* stock : {&verdict_.spark, &verdict_.trino}) {
        if (verdict_.kind == MigrationVerdict::Kind::kNeedsRepair && *stock &&
            (*stock)->outcome == StockOutcome::kRight)
          stock->reset();
      }
    } else {
      verdict_.kind = verdict_.copied.files > 0 ? MigrationVerdict::Kind::kWithCopies : MigrationVerdict::Kind::kAsItIs;
      planner_.planned.migration = std::make_shared<Migration>(std::move(migration_));
    }
    return std::move(verdict_);
  }

 private:
  std::optional<Hindrance> Decide() {
    using enum MigrationVerdict::Kind;
    if (const Status shaped = Shape(); !shaped) return Hindrance{kCannot, shaped.error().message};
    AddPreconditions(facts_, planner_.planned.preconditions);
    StockForecast forecast(facts_, migration_, FirstTrino(planner_.draft.options().engines));
    const Status surveyed = Survey(forecast);
    if (surveyed) {
      // Spark's filters would skip such days in the ORC that Iceberg itself writes.
      if (verdict_.quirks.contains(Quirk::kOldCalendar))
        migration_.table.properties["write.format.default"] = "parquet";
      verdict_.changes_of_meaning = ChangesOfMeaning(facts_, migration_, verdict_.quirks);
      for (const Finding& finding : planner_.found) {
        if (finding.severity > Severity::kNote && !finding.engines.empty())
          verdict_.changes_of_meaning.push_back(fmt::format("the answers of {} change, since today {} [{}]",
                                                            Listed(EnginesOf(finding)), finding.message, finding.rule));
      }
      for (const EngineProfile& engine : planner_.draft.options().engines) {
        if (!engine.has_iceberg_reader)
          verdict_.changes_of_meaning.push_back(engine.name +
                                                " can no longer read it: Iceberg has no reader for that version");
      }
      verdict_.spark = forecast.Spark();
      verdict_.trino = forecast.Trino();
    }
    if (std::optional<Hindrance> hindrance = HindranceIn(planner_, migration_)) return hindrance;
    if (!surveyed)
      return Hindrance{surveyed.error().kind == ErrorKind::kInvalid ? kNeedsRepair : kCannot, surveyed.error().message};
    if (obstacle_) return Hindrance{kCannot, fmt::format("{}: {}", obstacle_->first, obstacle_->second)};
    if (const Status whole = WatchRoot(); !whole) return Hindrance{kNeedsRepair, whole.error().message};
    if (std::optional<Hindrance> question = Question()) return question;
    const Status proposed = ChoosePlace().and_then([&] { return Propose(); });
    return proposed ? std::nullopt : std::optional(Hindrance{kCannot, proposed.error().message});
  }

  Status Shape() {
    const Table& hive = facts_.table;
    NewIcebergTable& table = migration_.table;
    IcebergShape& shape = migration_.shape;
    HM_ASSIGN(shape.declared, DeclaredColumns(facts_));
    if (shape.declared.empty()) return Invalid("it has no columns");
    shape.wishes = {options_.wishes.renamed};
    shape.copies_narrower =
        !std::ranges::all_of(planner_.draft.options().engines, &EngineProfile::iceberg_filters_promoted);
    shape.copies_int96 = !std::ranges::all_of(planner_.draft.options().engines, &EngineProfile::iceberg_reads_int96);
    const Container container = DeclaredFormat(hive, *hive.storage).container;
    Fields all = shape.declared;
    all.append_range(hive.keys());
    HM_ASSIGN(IcebergFields fields, IcebergFieldsOf(all, container == Container::kOrc, table.last_id));
    for (IcebergField& field : fields) {
      const bool is_key = FindField(hive.keys(), field.name).has_value();
      const ColumnList& list = is_key ? *hive.partition_keys : *hive.storage->columns;
      if (const auto place = FindField(list.fields, field.name)) field.doc = list.records.at(*place).comment;
      field.type.is_wall_clock = field.type.is_wall_clock || (is_key && field.type.IsTimestamp());
      (is_key ? table.keys : shape.fields).push_back(std::move(field));
    }
    shape.names = NameMappingOf(shape.fields);
    for (const Layout& layout : facts_.layouts) {
      if (!layout.HasRows() || !layout.format.HasSchema()) continue;
      FollowStoredClocks(layout.traits.container, layout.traits.schema->columns, shape.SourcesIn(layout.traits),
                         shape.fields);
      shape.AddNamesOf(layout.traits, table.last_id);
    }
    // Where files hold a key too, the partition's value must win, so that name stays with a dropped field.
    for (MappedName& key : NameMappingOf(table.keys)) {
      const auto is_taken = [&](const MappedName& each) {
        return std::ranges::any_of(each.names,
                                   [&](const std::string& name) { return EqualsIgnoringCase(name, key.names[0]); });
      };
      if (std::ranges::none_of(shape.names, is_taken)) shape.names.push_back(std::move(key));
    }
    table.columns = shape.fields;
    table.location = FullLocation(resolver_, hive.location);
    // With the second, later commits leave Iceberg's classes in the metastore, so that an engine without them fails.
    table.properties = {{"write.format.default", std::string(NameOf(container))}, {"engine.hive.enabled", "true"}};
    return {};
  }

  Status Survey(StockForecast& forecast) {
    std::mutex mutex;
    const Result<Address> root = resolver_.Resolve(migration_.table.location);
    return SurveyMigration(resolver_, planner_.context.scan.workers, planner_.planned.preconditions, migration_,
                           [&](SurveyedFile& file) {
                             const std::scoped_lock lock(mutex);
                             for (const Quirk quirk : file.fit.quirks) verdict_.quirks[quirk].Add({1, file.size});
                             forecast.See(file);
                             if (!file.HasRows()) return Status();
                             verdict_.files.Add({1, file.size});
                             migration_.rows += file.profile.rows;
                             if (file.fit.NeedsCopy()) {
                               verdict_.copied.Add({1, file.size});
                               if (root && root->store != file.address.store)
                                 file.fit.obstacle = "it needs a copy, and is not on the store of the table's location";
                               example_ = std::max(example_, file.location);
                             }
                             if (!file.fit.obstacle.empty() && (!obstacle_ || file.location < obstacle_->first))
                               obstacle_ = {file.location, file.fit.obstacle};
                             return Status();
                           });
  }

  /// Iceberg would never find the rows beside the partitions, and would in time delete them. None may come meanwhile.
  Status WatchRoot() {
    const std::string& root = migration_.table.location;
    HM_ASSIGN(const Address address, resolver_.Resolve(root));
    const Result<Listing> listing = ListTree(address);
    if (!listing) return Within(root, listing.error());
    if (!facts_.table.IsPartitioned()) return {};
    std::set<std::string, std::less<>> places;
    for (std::uint32_t i = 0; i < facts_.partitions.size(); ++i)
      places.insert(resolver_.Identity(facts_.LocationOf(i)));
    const std::string identity = address.Identity();
    for (const ListedFile& file : listing->files) {
      const std::string path = JoinPath(identity, file.path);
      std::string_view above = ParentPath(path);
      while (above.size() > identity.size() && !places.contains(above)) above = ParentPath(above);
      if (file.size > 0 && !places.contains(above))
        return Invalid("no partition points to {}; register it, move it away, or purge the run that left it",
                       JoinPath(root, file.path));
    }
    planner_.planned.preconditions.directories[root] = ListingMark(Summarise(*listing));
    return {};
  }

  std::optional<Hindrance> Question() const {
    Strings losses;
    Strings answers;
    if (IsBucketed(facts_.table) && !options_.drops_buckets) {
      losses.emplace_back("Iceberg hashes buckets otherwise, so its buckets would be dropped");
      answers.emplace_back("--drop-buckets");
    }
    if ((verdict_.quirks.contains(Quirk::kNanoseconds) || verdict_.quirks.contains(Quirk::kOrcNanoseconds)) &&
        !options_.cuts_nanoseconds) {
      losses.emplace_back("some timestamps have nanoseconds, and Iceberg keeps microseconds");
      answers.emplace_back("--cut-nanoseconds");
    }
    if (losses.empty()) return std::nullopt;
    return Hindrance{MigrationVerdict::Kind::kNeedsDecision,
                     fmt::format("{}. To accept that: {}", Join(losses, "; "), planner_.Ask({Join(answers, " ")}))};
  }

  /// The same request of the same files gives the same plan, and so the same hash.
  Status ChoosePlace() {
    NewIcebergTable& table = migration_.table;
    HM_ASSIGN(const Address root, resolver_.Resolve(table.location));

    for (const char* name : {"metadata", "data"}) {
      if (root.Child(name).Probe())
        return Invalid("it holds a `{}`, which is where Iceberg would write; rename that", name);
    }
    std::string digest =
        fmt::format("{} {} {}", facts_.table.FullName(), facts_.table.created, ToJson(migration_).Dump());
    for (const PartitionFacts& partition : facts_.partitions) digest += ListingMark(partition.directory);
    for (digest = Sha256(digest); root.Child(std::string(kMigrationName) + digest.substr(0, 8)).Probe();)
      digest = Sha256(digest);
    migration_.place = JoinPath(table.location, std::string(kMigrationName) + digest.substr(0, 8));
    table.uuid = fmt::format("{}-{}-4{}-8{}-{}", digest.substr(0, 8), digest.substr(8, 4), digest.substr(12, 3),
                             digest.substr(15, 3), digest.substr(18, 12));
    table.snapshot_id = static_cast<std::int64_t>(Hash(digest) >> 1);
    migration_.files = verdict_.files;
    migration_.copied = verdict_.copied;
    migration_.cuts_nanoseconds = options_.cuts_nanoseconds;
    return example_.empty() ? Status() : CheckRoomFor(resolver_, migration_.place, migration_.copied, example_);
  }

  Change SwitchChange() const {
    constexpr std::string_view kPackage = "org.apache.iceberg.mr.hive.HiveIceberg";
    const State now = StateOf(facts_.table);
    Change change{.items = {""},
                  .after = {{state::kType, "EXTERNAL_TABLE"},
                            {state::kInputFormat, fmt::format("{}InputFormat", kPackage)},
                            {state::kOutputFormat, fmt::format("{}OutputFormat", kPackage)},
                            {state::kSerde, fmt::format("{}SerDe", kPackage)},
                            {"parameter:storage_handler", fmt::format("{}StorageHandler", kPackage)},
                            {"parameter:table_type", "ICEBERG"},
                            {"parameter:EXTERNAL", "TRUE"},
                            {state::kPointer, migration_.MetadataLocation()}}};
    // A Spark without Iceberg would go on reading the directories by these, and Hive would answer from its counts.
    // The last three would have the metastore delete the old partitions' directories, which the snapshot holds.
    const Strings harmful{state::kAccuracy, "parameter:external.table.purge", "parameter:discover.partitions",
                          "parameter:partition.retention.period"};
    for (const auto& [field, value] : now) {
      if (field.starts_with("parameter:spark.sql.") || Contains(harmful, field)) change.unset.push_back(field);
    }
    change.before = Patched({}, change.Touched(), now);
    std::erase_if(change.before,
                  [](const auto& each) { return IsStatistic(each.first) || !MayBeShown(each.first, each.second); });
    return change;
  }

  Status Propose() {
    const std::string name = facts_.table.FullName();
    const Evidence evidence =
        options_.wishes.renamed.empty()
            ? Proved("the footer of every file has been read, and its values where that does not tell")
            : Stated("--renamed says whose values the files hold");
    const PlanStep write{
        .type = &step_type::kWriteIceberg,
        .table = name,
        .summary = fmt::format("write Iceberg's metadata for {}{}", migration_.files.Words(),
                               migration_.copied.files > 0 ? ", and copies of " + migration_.copied.Words() : ""),
        .evidence = Proved("no engine reads that directory yet, and no other file changes"),
        .changes = {{.items = {migration_.place}}}};
    PlanStep change{.type = &step_type::kSwitchFormat,
                    .table = name,
                    .summary = "make it an Iceberg table",
                    .evidence = evidence,
                    .changes = {SwitchChange()}};
    HM_TRY(FitToBackEnd(planner_.context, facts_.table, change, planner_.planned.cautions));
    planner_.steps = {write, std::move(change)};
    return {};
  }

  TablePlanner& planner_;
  const TableFacts& facts_;
  const PlanOptions& options_;
  const Resolver& resolver_;
  Migration migration_;
  MigrationVerdict verdict_{facts_.table.FullName()};

  std::optional<std::pair<std::string, std::string>> obstacle_;  ///< The first file that has one, and what it is.
  std::string example_;                                          ///< Of the files that are copied.
};

}  // namespace

MigrationVerdict PlanMigration(TablePlanner& planner) {
  MigrationVerdict verdict = MigrationPlanner(planner).Plan();
  PlannedTable& planned = planner.planned;
  if (!planned.migration) return verdict;
  planned.offline = "a write would go to files that Iceberg does not read, so its writers must pause too";
  for (const std::string& reason : verdict.CopyReasons()) planned.details.push_back("copies the " + reason);
  planned.cautions.append_range(verdict.changes_of_meaning);
  planned.consumers = planner.context.lineage.ConsumersOf(planned.name);
  planned.verifications = {
      {"SELECT count(*) FROM " + HiveName(planner.scanned.table), std::to_string(planned.migration->rows)}};
  return verdict;
}

}  // namespace hivemend
