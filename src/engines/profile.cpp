#include "engines/profile.h"

#include <algorithm>

#include "base/wording.h"
#include "engines/grids.h"

// Each engine is written as its changes from the one before. docs/engines.md is generated from these rows.

namespace hivemend {
namespace {

using enum Matching;
using Times = TextDialect::Times;
using RcReader = TextDialect::RcReader;
using Base64 = TextDialect::Base64;

EngineProfile Hive12() {
  return {.name = "hive-1.2",
          .family = Family::kHive,
          .parquet = {.columns = kName,
                      .fields = kName,
                      .partition_list = PartitionList::kSuppliesTypes,
                      .conversions = &grids::ForParquet().hive_1,
                      .lacking_codecs = {Codec::kZstd, Codec::kLz4, Codec::kLz4Raw, Codec::kBrotli},
                      .empty_file = Reaction::kFails,
                      .subdirectory = Reaction::kFails,
                      .positional_within = {Kind::kArray, Kind::kMap},
                      .short_struct_fails = true,
                      .partition_conversions = &grids::ForPartitions().hive_1_parquet,
                      .converted_array = Conversion::kFailsOnValue,
                      .shifts = {.int96_by_others = false}},
          .orc = {.partition_list = PartitionList::kDecodes,
                  .conversions = &grids::ForOrc().hive_1,
                  .lacking_codecs = {Codec::kZstd, Codec::kLz4, Codec::kLzo, Codec::kBrotli},
                  .empty_file = Reaction::kFails,
                  .subdirectory = Reaction::kReads,
                  .last_mismatch_decides = true,
                  .converted_arrays_never_shrink = true},
          .avro = {.columns = kName,
                   .fields = kName,
                   .conversions = &grids::ForAvro().hive_1,
                   .lacking_codecs = {Codec::kZstd},
                   .empty_file = Reaction::kFails,
                   .subdirectory = Reaction::kFails},
          .text = {.partition_list = PartitionList::kDecodes, .subdirectory = Reaction::kFails},
          .partition_conversions = &grids::ForPartitions().hive_1,
          .text_dialect = {.lone_point_is_zero = true,
                           .rc_reader = RcReader::kHive1,
                           .json_maps_fail = true,
                           .repeats_json_line = true},
          .ignored_collection_key = "collection.delim",
          .reads_fraction_zero = false,
          .obeys_columns_property = true,
          .empty_hadoop_file = Reaction::kFails,
          .ddl = {.is_modelled = true,
                  .has_cascade = true,
                  .location_needs_file_system = true,
                  .writes_orc_column_names = false,
                  .takes_fraction_for_double = true,
                  .alters_partitions_in_any_database = false},
          .has_iceberg_reader = false};
}

EngineProfile Hive23() {
  EngineProfile engine = Hive12();
  engine.name = "hive-2.3";
  engine.has_iceberg_reader = true;
  engine.parquet.conversions = &grids::ForParquet().hive_2;
  engine.parquet.lacking_codecs = {Codec::kBrotli};
  engine.parquet.positional_within = {Kind::kMap};
  engine.parquet.short_struct_fails = false;
  engine.parquet.partition_conversions = &grids::ForPartitions().hive_2_parquet;
  engine.parquet.converted_array = Conversion::kCast;
  engine.orc = {.columns = kExactName,
                .fields = kExactName,
                .conversions = &grids::ForOrc().hive_2,
                .subdirectory = Reaction::kReads};
  engine.avro.conversions = &grids::ForAvro().hive_2;
  engine.avro.lacking_codecs = {};
  engine.avro.empty_file = Reaction::kSkips;
  engine.partition_conversions = &grids::ForPartitions().hive_2;
  engine.text_dialect = {.prints_unset_decimal = true, .unescapes_line_breaks = true, .repeats_json_line = true};
  engine.reads_fraction_zero = true;
  engine.obeys_columns_property = false;
  engine.counts_from_statistics = true;
  engine.ddl.location_needs_file_system = engine.ddl.takes_fraction_for_double = false;
  engine.ddl.writes_orc_column_names = engine.ddl.replaces_orc_columns = true;
  engine.ddl.guards_schema_evolution = engine.ddl.refuses_avro_column_changes = true;
  return engine;
}

/// The base of CDH 6, from Apache's source. Its ORC reader pairs columns and fields by their places alone.
EngineProfile Hive21() {
  EngineProfile engine = Hive23();
  engine.name = "hive-2.1";
  engine.has_iceberg_reader = false;
  engine.tested = false;
  engine.orc.columns = engine.orc.fields = kPosition;
  engine.ddl.takes_fraction_for_double = true;
  return engine;
}

EngineProfile Hive31() {
  EngineProfile engine = Hive23();
  engine.name = "hive-3.1";
  engine.ignored_collection_key = "colelction.delim";
  engine.parquet.conversions = &grids::ForParquet().hive_3;
  engine.parquet.partition_conversions = &grids::ForPartitions().hive_3_parquet;
  engine.orc.conversions = &grids::ForOrc().hive_3;
  engine.orc.lacking_codecs = {Codec::kZstd, Codec::kBrotli};
  engine.avro.conversions = &grids::ForAvro().hive_1;
  engine.text_dialect.times = Times::kLenient;
  engine.text_dialect.spells_far_days = true;
  engine.parquet.lacking_codecs = {Codec::kLz4Raw, Codec::kBrotli};
  engine.parquet.native_codecs = {Codec::kLz4, Codec::kZstd};
  engine.trusts_external_statistics = false;
  engine.parquet.shifts.obeys_writers_zone = true;
  engine.ddl.misspells_collection_key = engine.ddl.has_indexes = engine.ddl.acid_needs_buckets = false;
  engine.ddl.guards_parquet_replace = engine.ddl.alters_partitions_in_any_database = true;
  engine.old_days = OldDays::kGregorian;
  return engine;
}

EngineProfile Hive40() {
  EngineProfile engine = Hive31();
  engine.name = "hive-4.0";
  engine.parquet.conversions = &grids::ForParquet().hive_4;
  engine.parquet.partition_conversions = &grids::ForPartitions().hive_4_parquet;
  engine.parquet.takes_decimals_for_strings = true;
  engine.orc.columns = kPosition;
  engine.orc.conversions = &grids::ForOrc().hive_2;
  engine.orc.lacking_codecs = {};
  engine.avro.conversions = &grids::ForAvro().hive_2;
  engine.text_dialect = {.times = Times::kStrict,
                         .base64 = Base64::kStrict,
                         .trims_decimals = true,
                         .rc_reader = RcReader::kHive4,
                         .prints_unset_decimal = true,
                         .spells_far_days = true,
                         .unescapes_line_breaks = true,
                         .lenient_json = true};
  engine.derived_types_fail = engine.obeys_encoding_in_any_serde = true;
  engine.parquet.twins = Twins::kLast;
  engine.parquet.vectorised_conversions = &grids::ForParquet().hive_4_vectorised;
  engine.parquet.shifts.int96_by_others = engine.parquet.shifts.instants = true;
  engine.ddl.guards_bucket_columns = engine.ddl.selects_into_any_table = true;
  engine.parquet.lacking_codecs = {Codec::kBrotli};
  engine.parquet.native_codecs = {Codec::kLz4};
  engine.parquet.empty_file = engine.orc.subdirectory = Reaction::kSkips;
  engine.known_with_sequence_subdirectory = false;
  engine.old_days = OldDays::kJulianUnlessMarked;
  return engine;
}

/// Spark has its own Parquet and ORC readers, and reads the rest through the Hive that it embeds.
EngineProfile SparkOver(const EngineProfile& hive, std::string name) {
  EngineProfile engine = hive;
  engine.name = std::move(name);
  engine.family = Family::kSpark;
  engine.has_iceberg_reader = true;
  engine.serde_parquet = hive.parquet;
  engine.serde_orc = hive.orc;
  engine.serde_parquet.partition_list = engine.serde_orc.partition_list = PartitionList::kIgnored;
  engine.reads_acid = false;
  engine.parquet = {.columns = kName,
                    .fields = kName,
                    .conversions = &grids::ForParquet().spark_3,
                    .lacking_codecs = {Codec::kBrotli},
                    .twins = Twins::kRefused,
                    .shifts = {.instants = true, .wall_clocks = true}};
  engine.orc = {.columns = kName, .fields = kName, .conversions = &grids::ForOrc().spark_3, .twins = Twins::kRefused};
  engine.text.partition_list = PartitionList::kIgnored;
  engine.text_dialect.timestamp_digits = 6;
  engine.text_dialect.prints_unset_decimal = false;
  engine.extra_orc_columns_fail = true;
  engine.skips_header = false;
  engine.ddl = {.is_modelled = true, .has_indexes = false, .acid_needs_buckets = false, .changes_rows_of_acid = false};
  engine.counts_from_statistics = false;
  engine.missing_table_directory = Reaction::kFails;
  return engine;
}

EngineProfile Spark24() {
  EngineProfile engine = SparkOver(Hive12(), "spark-2.4");
  engine.parquet.conversions = &grids::ForParquet().spark_2;
  engine.parquet.conversions_beside_nested = &grids::ForParquet().spark_2_rows;
  engine.parquet.lacking_codecs = {Codec::kLz4Raw, Codec::kBrotli};
  engine.orc.fields = kPosition;
  engine.orc.short_struct_fails = true;
  engine.orc.conversions = &grids::ForOrc().spark_2;
  engine.orc.conversions_beside_nested = &grids::ForOrc().spark_2_rows;
  engine.orc.lacking_codecs = {Codec::kZstd, Codec::kBrotli};
  engine.reads_stray_path = true;
  engine.pads_char_itself = false;
  engine.parquet.native_codecs = {Codec::kLz4, Codec::kZstd};
  engine.infers_from_first_file = true;
  engine.ddl.like_tracks_partitions = false;
  engine.overlooks_text_sizes = engine.has_spark2_schema = true;
  engine.iceberg_reads_wall_clocks = false;
  return engine;
}

EngineProfile Spark35() {
  EngineProfile engine = SparkOver(Hive23(), "spark-3.5");
  engine.old_days = OldDays::kSparkRefuses;
  engine.filters_orc_by_stored_type = true;
  engine.ddl.has_alter_column = engine.ddl.alter_table_renames_view = engine.ddl.fails_on_missing_files = true;
  engine.ddl.creates_hive_table_by_default = "true";
  engine.text_dialect.spells_far_days = true;
  engine.empty_hadoop_file = Reaction::kSkips;
  return engine;
}

EngineProfile Spark41() {
  EngineProfile engine = Spark35();
  engine.name = "spark-4.1";
  engine.old_days = OldDays::kSparkAssumes;
  engine.ddl.unsets_missing_property = true;
  engine.ddl.creates_hive_table_by_default = "false";
  engine.rejects_bad_partition_values = true;
  engine.overlooks_text_sizes = true;
  engine.parquet.conversions = &grids::ForParquet().spark_4;
  return engine;
}

EngineProfile Trino434() {
  constexpr PartitionList kCoerces = PartitionList::kCoerces;
  return {.name = "trino-434",
          .family = Family::kTrino,
          .parquet = {.columns = kName,
                      .fields = kName,
                      .partition_list = kCoerces,
                      .conversions = &grids::ForParquet().trino,
                      .lacking_codecs = {Codec::kLz4Raw, Codec::kBrotli},
                      .twins = Twins::kRefused},
          .orc = {.fields = kName,
                  .partition_list = kCoerces,
                  .conversions = &grids::ForOrc().trino,
                  .lacking_codecs = {Codec::kLzo},
                  .conversions_within_nested = &grids::ForOrc().trino_nested},
          .avro = {.columns = kName,
                   .fields = kName,
                   .partition_list = kCoerces,
                   .conversions = &grids::ForAvro().trino,
                   .resolves_tables_types = true,
                   .coerces_tables_values = true},
          .text = {.partition_list = kCoerces},
          .partition_conversions = &grids::ForPartitions().trino,
          .text_dialect = {.times = Times::kLenient,
                           .base64 = Base64::kAlwaysDecode,
                           .lone_point_is_zero = true,
                           .rc_reader = RcReader::kTrino,
                           .spells_far_days = true,
                           .overruns_varchar = true,
                           .checks_json_kinds = true,
                           .timestamp_digits = 3,
                           .rounds_timestamps = true},

          .positional_orc_fails_by_name = true,
          .checks_derived_types = true,
          .reads_hive_views = false,
          .obeys_text_encoding = false,
          .checks_regex_groups = false,
          .checks_buckets = true,
          .checks_rows_bucket = true,
          .rejects_bad_partition_values = true,
          .old_days = OldDays::kGregorian,
          .missing_table_directory = Reaction::kFails,
          .missing_partition_directory = Reaction::kFails,
          .iceberg_migration = TrinosMigration::kFlat,
          .iceberg_reads_int96 = false,
          .iceberg_filters_promoted = false,
          .iceberg_fills_avro_keys = false,
          .lacking_serdes = {"MultiDelimitSerDe"}};
}

EngineProfile Trino476() {
  EngineProfile engine = Trino434();
  engine.name = "trino-476";
  engine.iceberg_reads_int96 = true;
  engine.iceberg_migration = TrinosMigration::kNested;
  engine.filters_before_converting = true;
  engine.projected_partitions = PartitionSource::kTrinosProjection;
  engine.parquet.conversions_below_top = &grids::ForParquet().trino;
  engine.parquet.twins = Twins::kFirst;
  engine.text_dialect.overruns_varchar = engine.checks_derived_types = false;
  engine.parquet.conversions = &grids::ForParquet().trino_476;
  engine.orc.conversions = engine.orc.conversions_within_nested = &grids::ForOrc().trino_476;
  engine.partition_conversions = &grids::ForPartitions().trino_476;
  engine.orc.partition_conversions = &grids::ForPartitions().trino_476_orc;
  return engine;
}

/// From its manual, and where that is silent as the Trino that it is built on.
EngineProfile Athena() {
  EngineProfile engine = Trino434();
  engine.name = "athena-3";
  engine.iceberg_migration = TrinosMigration::kNone;
  engine.tested = false;
  for (FormatRules* rules : {&engine.parquet, &engine.orc, &engine.avro, &engine.text})
    rules->subdirectory = Reaction::kReads;
  engine.avro.list_by_position = engine.text.list_by_position = true;
  engine.missing_table_directory = engine.missing_partition_directory = Reaction::kSkips;
  engine.skips_archived = engine.types_csv = engine.needs_input_format = engine.is_hosted = true;
  engine.projected_partitions = PartitionSource::kAthenasProjection;
  engine.bad_data_error = "HIVE_BAD_DATA";
  engine.partition_mismatch_error = "HIVE_PARTITION_SCHEMA_MISMATCH";
  engine.ddl = {.is_modelled = true,
                .replaces_orc_columns = true,
                .selects_into_any_table = true,
                .has_indexes = false,
                .is_athenas = true};
  return engine;
}

EngineProfile Presto() {
  EngineProfile engine = Trino434();
  engine.name = "presto-0.284";
  engine.iceberg_migration = TrinosMigration::kNone;
  engine.checks_rows_bucket = false;
  engine.obeys_text_encoding = engine.checks_regex_groups = true;
  engine.reads_acid = false;
  engine.lacking_serdes = {};
  engine.parquet.columns = kPosition;
  engine.parquet.shifts = {.instants = true, .wall_clocks = true};
  engine.parquet.conversions = &grids::ForParquet().presto;
  engine.orc.conversions = engine.orc.conversions_within_nested = &grids::ForOrc().presto;
  engine.avro.conversions = &grids::ForAvro().presto;
  engine.avro.conversions_within_nested = &grids::ForAvro().presto_nested;
  engine.avro.coerces_tables_values = false;
  engine.parquet.conversions_within_nested = &grids::ForParquet().presto_nested;
  engine.partition_conversions = &grids::ForPartitions().presto;
  engine.text.partition_conversions = &grids::ForPartitions().presto_text;
  engine.text_dialect = {
      .rc_reader = RcReader::kPresto, .spells_far_days = true, .unescapes_line_breaks = true, .timestamp_digits = 3};
  engine.parquet.empty_file = engine.empty_hadoop_file = Reaction::kFails;
  engine.obeys_avro_schema = false;
  engine.orc.list_by_position = engine.avro.list_by_position = engine.text.list_by_position = true;
  engine.checks_unselected_columns = true;
  return engine;
}

EngineProfile Impala() {
  constexpr Reaction kReads = Reaction::kReads;
  return {.name = "impala-4",
          .family = Family::kImpala,
          .tested = false,
          .parquet = {.conversions = &grids::ForParquet().impala,
                      .lacking_codecs = {Codec::kLzo, Codec::kBrotli},
                      .subdirectory = kReads,
                      .shifts = {.int96_by_java = false}},
          .orc = {.conversions = &grids::ForOrc().impala, .subdirectory = kReads},
          .avro = {.columns = kName, .fields = kName, .conversions = &grids::ForAvro().hive_2, .subdirectory = kReads},
          .text = {.subdirectory = kReads},
          .partition_conversions = &grids::ForPartitions().hive_2,
          .text_dialect = {.times = Times::kStrict},
          .skips_footer = false,
          .obeys_text_encoding = false,
          .old_days = OldDays::kGregorian,
          .lacking_serdes = {"OpenCSVSerde", "LazyBinaryColumnarSerDe", "MultiDelimitSerDe", "RegexSerDe",
                             "hcatalog.data.JsonSerDe", "jsonserde.JsonSerDe"}};
}

}  // namespace

const FormatRules& EngineProfile::RulesFor(Container container) const {
  if (container == Container::kParquet) return parquet;
  if (container == Container::kOrc) return orc;
  return container == Container::kAvro ? avro : text;
}

const Engines& KnownEngines() {
  static const Engines engines{Hive12(),  Hive21(),   Hive23(),   Hive31(), Hive40(), Spark24(), Spark35(),
                               Spark41(), Trino434(), Trino476(), Presto(), Impala(), Athena()};
  return engines;
}

Result<EngineProfile> FindEngine(std::string_view name) {
  Strings names;
  for (const EngineProfile& engine : KnownEngines()) {
    if (EqualsIgnoringCase(engine.name, name)) return engine;
    names.push_back(engine.name);
  }
  return Invalid("{}. The engines are {}", NoSuch("engine", name, names), Listed(names, names.size()));
}

const EngineProfile& EngineNamed(std::string_view name) {
  static const EngineProfile none;
  const auto found = std::ranges::find(KnownEngines(), name, &EngineProfile::name);
  return found == KnownEngines().end() ? none : *found;
}

Strings DefaultEngineNames(std::string_view metastore_version) {
  const std::int64_t major = ParseInteger(Split(metastore_version, '.')[0]).value_or(2);
  return {IsGlueVersion(metastore_version)                                   ? "athena-3"
          : major < 2                                                        ? "hive-1.2"
          : metastore_version.starts_with("2.") && metastore_version < "2.3" ? "hive-2.1"
          : major == 2                                                       ? "hive-2.3"
          : major == 3                                                       ? "hive-3.1"
                                                                             : "hive-4.0",
          "spark-3.5", "trino-434"};
}

}  // namespace hivemend
