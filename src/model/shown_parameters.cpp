#include "model/shown_parameters.h"

#include <algorithm>
#include <array>

#include "base/hash.h"
#include "model/location.h"
#include "model/reader_properties.h"

namespace hivemend {
namespace {

constexpr auto kHarmlessKeys = std::to_array<std::string_view>({
    "EXTERNAL",
    "TRANSLATED_TO_EXTERNAL",
    "PARTITION_LEVEL_PRIVILEGE",
    "COLUMN_STATS_ACCURATE",
    "DO_NOT_UPDATE_STATS",
    "STATS_GENERATED",
    "STATS_GENERATED_VIA_STATS_TASK",
    "SORTBUCKETCOLSPREFIX",
    "NO_AUTO_COMPACTION",
    "numRows",
    "numFiles",
    "numFilesErasureCoded",
    "numPartitions",
    "totalSize",
    "rawDataSize",
    "transient_lastDdlTime",
    "last_modified_by",
    "last_modified_time",
    "comment",
    "path",
    "columns",
    "columns.types",
    "columns.comments",
    "bucketing_version",
    "transactional",
    "transactional_properties",
    "table_type",
    "storage_handler",
    "metadata_location",
    "previous_metadata_location",
    "external.table.purge",
    "auto.purge",
    "discover.partitions",
    "partition.retention.period",
    "immutable",
    "storage.location.template",
    "classification",
    "line.delim",
    "quote.delim",
    "presto_view",
    "presto_version",
    "trino_version",
    "respectSparkSchema",
    "header",
    "sep",
    "delimiter",
    "quote",
    "escape",
    "nullValue",
    "multiLine",
    "compression",
    "mergeSchema",
    "spark.sql.create.version",
    "spark.sql.partitionProvider",
    "spark.sql.sources.provider",
    "spark.sql.statistics.numRows",
    "spark.sql.statistics.totalSize",
});

/// Spark's lowest and highest values, and its histograms, are cells.
bool IsHarmlessKey(std::string_view key) {
  if (key.starts_with("spark.sql.statistics.colStats."))
    return Contains({"version", "nullCount", "distinctCount", "avgLen", "maxLen"}, key.substr(key.rfind('.') + 1));
  return std::ranges::contains(kHarmlessKeys, key) || IsKnownReaderProperty(key) ||
         key.starts_with("spark.sql.sources.schema") || key.starts_with("hivemend.") || key.starts_with("projection.");
}

}  // namespace

bool MayBeShown(std::string_view field, std::string_view value) {
  const std::size_t colon = field.find(':');
  if (colon == std::string_view::npos || field.starts_with(state::kStatistics)) return !HoldsSecret(field, value);
  const bool is_signed_url = value.contains("://") && value.contains('?') && !value.starts_with('{');
  return (NamesOwnerOfPlace(field) || IsHarmlessKey(field.substr(colon + 1))) && !is_signed_url &&
         !HoldsSecret(field, value);
}

std::string Concealed(std::string_view field, std::string_view value) {
  return MayBeShown(field, value) ? std::string(value)
                                  : fmt::format("(hidden, {:04x})", Hash(value, Hash(field)) & 0xFFFF);
}

State Concealed(State state) {
  for (auto& [field, value] : state) {
    if (field.contains(':')) value = Concealed(field, value);
    if (field == state::kColumns && value.contains(kColumnExtras)) value = ColumnsField(ColumnsIn(value));
  }
  return state;
}

bool IsSecretKey(std::string_view key) {
  return std::ranges::any_of(std::initializer_list<std::string_view>{"password", "secret", "token"},
                             [lower = Lower(key)](std::string_view word) { return lower.contains(word); });
}

}  // namespace hivemend
