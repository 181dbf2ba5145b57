#include "repair/plan/migration_gate.h"

#include "base/wording.h"
#include "model/projection.h"
#include "repair/plan/recipes.h"
#include "repair/plan/rewrite_place.h"

namespace hivemend {
namespace {

using Verdict = MigrationVerdict::Kind;

/// The faults that a migration ends, or that each file's own fit decides. Any other must be repaired first.
bool IsSettledByMigration(const Finding& finding, bool has_positional_files) {
  if (Contains({"partition-columns-stale", "column-misbound"}, finding.rule)) return !has_positional_files;
  return Contains({"column-reads-null", "type-mismatch", "binding-fragile", "file-schemas-differ", "engine-cannot-read",
                   "subdirectory-data", "stats-stale", "bucket-mismatch", "calendar-ambiguous", "small-files",
                   "path-rename-hazard", "file-corrupt", "partition-value-noncanonical"},
                  finding.rule);
}

bool IsIcebergsFormat(const FileFormat& format) { return format.IsKnown() && format.HasSchema(); }

bool HasWallClock(const IcebergFields& fields) {
  return std::ranges::any_of(fields, [](const IcebergField& field) {
    return (field.type.IsTimestamp() && field.type.is_wall_clock) || HasWallClock(field.children);
  });
}

Hindrance NeedsRepair(const TablePlanner& planner, const std::string& fault) {
  return {Verdict::kNeedsRepair,
          fmt::format("{}; a migration would freeze that, so see to it first: hivemend explain {}", fault,
                      ShellQuoted(planner.scanned.table.FullName()))};
}

std::optional<Hindrance> HindranceInPlaces(const TablePlanner& planner) {
  const TableFacts& facts = planner.scanned;
  if (!facts.overlaps.empty())
    return Hindrance{
        Verdict::kNeedsRepair,
        fmt::format(
            "it shares files with {}, and Iceberg deletes files that it no longer needs; give each table its own first",
            facts.overlaps[0].other)};
  if (!facts.link_targets.empty())
    return Hindrance{Verdict::kCannot, "it holds symbolic links, and Iceberg deletes files that it no longer needs"};
  if (const Status own = CheckDirectoriesAreOwn(planner); !own)
    return Hindrance{Verdict::kNeedsRepair, own.error().message};
  Strings places;
  for (std::uint32_t i = 0; i < facts.partitions.size(); ++i) {
    places.push_back(planner.context.scan.warehouse.resolver().Identity(facts.LocationOf(i)) + "/");
    if (const FileFormat format = DeclaredFormat(facts.table, *facts.partitions[i].storage); !IsIcebergsFormat(format))
      return Hindrance{Verdict::kCannot, fmt::format("Iceberg holds Parquet, ORC and Avro, and {} is {}",
                                                     facts.partitions[i].name, NameOf(format))};
  }
  std::ranges::sort(places);
  const auto outer = std::ranges::adjacent_find(places, [](const auto& a, const auto& b) { return b.starts_with(a); });
  if (outer != places.end()) return NeedsRepair(planner, "another of its partitions is inside " + *outer);
  return std::nullopt;
}

std::optional<Hindrance> HindranceInBatch(const TablePlanner& planner, const FileBatch& batch,
                                          const IcebergShape& shape) {
  if (!batch.layout->HasRows()) return std::nullopt;
  const FileTraits& traits = batch.layout->traits;
  // Naming a file's columns as every engine takes them today changes no answer, and so needs no proof of their order.
  const Fields stored = shape.StoredIn(traits);
  const std::size_t known = traits.schema->named ? stored.size() : std::min(stored.size(), shape.declared.size());
  if (!SameFields(Fields(std::from_range, stored | std::views::take(known)),
                  Fields(std::from_range, batch.truth | std::views::take(known))))
    return NeedsRepair(planner, "the columns of " + batch.layout->examples[0].location +
                                    " are not those that their names or places say");
  const Parameters& parameters = planner.scanned.table.parameters;
  const ColumnMapping sources = shape.SourcesIn(traits);
  for (std::size_t i = 0; i < std::min(stored.size(), shape.declared.size()); ++i) {
    if (sources[i].from != i &&
        (IsTrue(parameters, "parquet.column.index.access") || IsTrue(parameters, "orc.force.positional.evolution")))
      return NeedsRepair(planner, "it asks to be read by position, and the names in " +
                                      batch.layout->examples[0].location + " say otherwise");
  }
  FileBatch settled = batch;
  settled.grade = Grade::kProved;
  const BatchRewrite mapped = MappingOfBatch(planner, settled, shape.declared, shape.wishes);
  if (mapped.obstacle.empty()) return std::nullopt;
  if (mapped.request.empty()) return Hindrance{Verdict::kNeedsRepair, mapped.obstacle};
  return Hindrance{Verdict::kNeedsDecision, fmt::format("{}: {}", mapped.obstacle, planner.Ask({mapped.request}))};
}

}  // namespace

bool IsBucketed(const Table& table) {
  return table.storage->buckets > 0 || table.parameters.contains("spark.sql.sources.schema.numBuckets");
}

std::optional<Hindrance> HindranceIn(const Table& table) {
  const auto cannot = [](std::string reason) { return Hindrance{Verdict::kCannot, std::move(reason)}; };
  const TableKind kind = KindOf(table);
  if (!table.problem.empty()) return Hindrance{Verdict::kNeedsRepair, table.problem};
  if (kind == TableKind::kSparkOnly)
    return cannot("its columns are only in Spark's schema, and the metastore holds a placeholder");
  if (kind != TableKind::kPlain)
    return cannot(fmt::format("it is of the kind {}, and only plain files are migrated", NameOf(kind)));
  if (const FileFormat format = DeclaredFormat(table, *table.storage); !IsIcebergsFormat(format))
    return cannot(format.IsKnown() ? "Iceberg holds Parquet, ORC and Avro, and it is " + NameOf(format)
                                   : WhyFormatIsUnknown(table, *table.storage));
  if (IsProjected(table)) return cannot("its partitions are projected, so nothing would tell that one came meanwhile");
  if (table.parameters.contains(kBackupOf)) return cannot("it is the backup of a rewrite, so it is never changed");
  if (table.parameters.contains(kMetadataPointer)) return cannot("it has a metadata_location already");
  if (StateOf(table).contains(state::kInCutover))
    return Hindrance{Verdict::kNeedsRepair, std::string(kCutoverUnfinished)};
  for (const Field& key : table.keys()) {
    if (key.type.IsFloating() || key.type.kind == Kind::kBinary || key.type.IsNested())
      return cannot(fmt::format("its partition key {} is a {}, whose values a name does not spell exactly", key.name,
                                ToString(key.type)));
    if (FindField(table.columns(), key.name))
      return Hindrance{Verdict::kNeedsRepair, fmt::format("its partition key {} is also a column", key.name)};
  }
  return std::nullopt;
}

std::optional<Hindrance> HindranceIn(const TablePlanner& planner, const Migration& migration) {
  const TableFacts& facts = planner.scanned;
  if (std::optional<Hindrance> hindrance = HindranceInPlaces(planner)) return hindrance;
  const bool has_avro =
      std::ranges::any_of(facts.layouts, [](const Layout& each) { return each.traits.container == Container::kAvro; });
  for (const EngineProfile& engine : planner.draft.options().engines) {
    if (has_avro && facts.table.IsPartitioned() && !engine.iceberg_fills_avro_keys)
      return Hindrance{
          Verdict::kCannot,
          fmt::format("through Iceberg, {} reads the partition keys of such Avro files as NULL", engine.name)};
    if (!engine.iceberg_reads_wall_clocks &&
        (HasWallClock(migration.table.columns) || HasWallClock(migration.table.keys)))
      return Hindrance{
          Verdict::kCannot,
          fmt::format("its timestamps have no zone, and {} cannot read those through Iceberg", engine.name)};
  }
  const bool has_positional_files = std::ranges::any_of(planner.batches, &FileBatch::IsPositional);
  for (const Finding& finding : planner.found) {
    if (finding.severity > Severity::kNote && !IsSettledByMigration(finding, has_positional_files))
      return NeedsRepair(planner, fmt::format("{} [{}]", finding.message, finding.rule));
  }
  if (const std::string incomplete = planner.IncompleteScanReason(); !incomplete.empty())
    return Hindrance{Verdict::kCannot, incomplete};
  if (!planner.doubts().empty()) return NeedsRepair(planner, "the order of the fields in its files is in doubt");
  for (const FileBatch& batch : planner.batches) {
    if (std::optional<Hindrance> hindrance = HindranceInBatch(planner, batch, migration.shape)) return hindrance;
  }
  return std::nullopt;
}

}  // namespace hivemend
