#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/codec.h"
#include "base/result.h"
#include "engines/conversion.h"
#include "engines/ddl_behaviour.h"
#include "engines/text_dialect.h"
#include "model/file_format.h"

namespace hivemend {

enum class Family : std::uint8_t { kHive, kSpark, kTrino, kImpala };

enum class Matching : std::uint8_t { kName, kExactName, kPosition };

/// What an engine does on meeting something that it was not built for.
enum class Reaction : std::uint8_t { kReads, kSkips, kFails, kUnknown };

/// What the column list of a partition means to an engine.
enum class PartitionList : std::uint8_t {
  kIgnored,
  kDecodes,        ///< Rows are decoded with it, then converted by position to the table's.
  kSuppliesTypes,  ///< As kDecodes, but columns are looked up in the file by the table's names.
  kCoerces,        ///< Its types are read and coerced, if a check made before the query allows it.
};

/// The calendar in which an engine names stored days before 1582.
enum class OldDays : std::uint8_t {
  kJulian,
  kGregorian,
  kJulianUnlessMarked,  ///< By ORC's or Hive's own mark.
  kSparkRefuses,        ///< As that, but Parquet goes by Spark's mark, and fails without one.
  kSparkAssumes,        ///< As that, but Parquet without the mark is Gregorian.
};

/// What becomes of a file's columns whose names differ only in case.
enum class Twins : std::uint8_t { kFirst, kLast, kRefused };

/// Which of Parquet's timestamps a reader takes for UTC, and shows in the cluster's zone.
struct TimestampShifts {
  bool int96_by_java = true;  ///< Written by parquet-mr.
  bool int96_by_others = true;
  bool instants = false;
  bool wall_clocks = false;
  bool obeys_writers_zone = false;  ///< Over the cluster's, where the file names one.
};

/// How an engine reads one format.
struct FormatRules {
  Matching columns = Matching::kPosition;
  Matching fields = Matching::kPosition;  ///< Within structs.
  PartitionList partition_list = PartitionList::kIgnored;
  const ConversionGrid* conversions = nullptr;
  std::vector<Codec> lacking_codecs;
  Reaction empty_file = Reaction::kSkips;
  Reaction subdirectory = Reaction::kSkips;

  // Exceptions to the above.
  std::vector<Codec> native_codecs;     ///< They need Hadoop's native libraries, which a site may or may not have.
  std::vector<Kind> positional_within;  ///< Below an array or a map, struct fields go by position.
  bool short_struct_fails = false;      ///< By position, a struct with fewer fields than declared.
  const ConversionGrid* conversions_beside_nested = nullptr;  ///< In a table that has any nested column.
  const ConversionGrid* conversions_within_nested = nullptr;
  const ConversionGrid* conversions_below_top = nullptr;  ///< Inside any struct, array or map.
  const ConversionGrid* partition_conversions = nullptr;  ///< In place of the engine's.
  bool list_by_position = false;               ///< kCoerces pairs the lists by position, even where columns go by name.
  bool takes_decimals_for_strings = false;     ///< Where the partition's list says string, and the table's decimal.
  bool resolves_tables_types = false;          ///< The file must also be readable as the table's type.
  bool coerces_tables_values = false;          ///< It reads that type, and then takes the values for the partition's.
  bool last_mismatch_decides = false;          ///< Nothing is promoted unless the last column that differs can be.
  bool converted_arrays_never_shrink = false;  ///< They keep the last elements of any longer one before them.
  Conversion converted_array = Conversion::kCast;  ///< Of an array that a partition declares otherwise.
  Twins twins = Twins::kFirst;
  const ConversionGrid* vectorised_conversions = nullptr;  ///< For queries that Hive runs on Tez, and not by a fetch.
  TimestampShifts shifts;
};

/// What Trino's procedure `migrate` takes.
enum class TrinosMigration : std::uint8_t {
  kNone,
  kFlat,  ///< No nested type and no timestamp. It makes every column required.
  kNested,
};

/// An engine at its default settings, as a row of data.
struct EngineProfile {
  std::string name;
  Family family = Family::kHive;
  bool tested = true;  ///< Against the real engine.

  FormatRules parquet;
  FormatRules orc;
  FormatRules avro;
  FormatRules text;           ///< Also SequenceFile, RCFile, CSV and JSON.
  FormatRules serde_parquet;  ///< Spark's, where it reads through Hive's serde.
  FormatRules serde_orc;
  const ConversionGrid* partition_conversions = nullptr;
  TextDialect text_dialect;
  std::string_view ignored_collection_key;  ///< Hive misspelt that of the collection delimiter until 3.0.

  bool positional_orc_fails_by_name = false;  ///< Otherwise it falls back to position.
  bool derived_types_fail = false;            ///< The "<derived from deserializer>" that Hive 2 stores for OpenCSV.
  bool checks_derived_types = false;          ///< The same, but only in a partition's columns.
  bool checks_unselected_columns = false;     ///< A partition's type that it cannot coerce fails every query.
  bool extra_orc_columns_fail = false;        ///< When matching by position.
  bool reads_fraction_zero = true;            ///< Zero in a decimal(p,p).
  bool reads_hive_views = true;
  bool reads_stray_path = false;  ///< A serde `path` on a table that Spark did not make, as well as LOCATION.
  bool obeys_columns_property = false;
  bool obeys_avro_schema = true;  ///< Over the metastore's columns.
  bool pads_char_itself = true;   ///< In Spark's own readers.
  bool skips_header = true;
  bool skips_footer = true;  ///< If it skips the header.
  bool obeys_text_encoding = true;
  bool obeys_encoding_in_any_serde = false;  ///< And not only in LazySimpleSerDe.
  bool checks_regex_groups = true;
  bool reads_acid = true;
  bool filters_before_converting = false;
  bool filters_orc_by_stored_type = false;
  bool counts_from_statistics = false;
  bool trusts_external_statistics = true;
  bool checks_buckets = false;
  bool checks_rows_bucket = false;
  bool rejects_bad_partition_values = false;
  /// Whether it keeps to its own schema when Hive has changed only string, char or varchar into one another.
  bool overlooks_text_sizes = false;
  bool has_spark2_schema =
      false;  ///< For a Hive serde table, it knows its schema only in parts and Spark 2's spelling.
  bool infers_from_first_file = false;  ///< Of a Parquet table for which it has no schema of its own.
  OldDays old_days = OldDays::kJulian;
  Reaction empty_hadoop_file = Reaction::kSkips;  ///< SequenceFile or RCFile.
  bool known_with_sequence_subdirectory = true;
  Reaction missing_table_directory = Reaction::kSkips;
  Reaction missing_partition_directory = Reaction::kSkips;

  bool skips_archived = false;  ///< Objects in Glacier.
  bool types_csv = false;       ///< It parses OpenCSV's fields as the declared types.
  bool needs_input_format = false;
  bool is_hosted = false;  ///< No file of the site configures it.
  PartitionSource projected_partitions = PartitionSource::kMetastore;
  // What its manual calls these failures, where users search for them by name.
  std::string_view bad_data_error;
  std::string_view partition_mismatch_error;
  DdlBehaviour ddl;

  // Its Iceberg reader.
  bool has_iceberg_reader = true;
  TrinosMigration iceberg_migration = TrinosMigration::kNone;
  bool iceberg_reads_wall_clocks = true;  ///< Timestamps without a zone.
  bool iceberg_reads_int96 = true;        ///< As a timestamp with a zone.
  bool iceberg_filters_promoted = true;   ///< Parquet's floats as doubles, and its short decimals as long ones.
  bool iceberg_fills_avro_keys = true;    ///< From the partition, where an Avro file lacks them.

  Strings lacking_serdes;  ///< The ends of their class names.

  // How a cluster runs it.
  bool converts_parquet = true;  ///< Spark, to its own reader.
  bool converts_orc = true;
  bool runs_on_tez = false;
  bool fetches = true;  ///< Hive answers `SELECT *` without a job.
  std::string zone;     ///< Empty for UTC.

  Strings switches;  ///< Those that were set, as KEY=VALUE.

  const FormatRules& RulesFor(Container container) const;
};

using Engines = std::vector<EngineProfile>;

inline std::string WithErrorName(const std::string& reason, std::string_view name) {
  return name.empty() ? reason : fmt::format("{} ({})", reason, name);
}

const Engines& KnownEngines();
Result<EngineProfile> FindEngine(std::string_view name);
/// By its exact name, at its default settings. One with no name, which runs no statement, if there is none.
const EngineProfile& EngineNamed(std::string_view name);

/// The engines assumed when none are named: the metastore's own Hive or, on Glue, Athena; Spark 3.5 and Trino.
Strings DefaultEngineNames(std::string_view metastore_version);

}  // namespace hivemend
