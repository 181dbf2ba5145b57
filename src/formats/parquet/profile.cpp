#include <arrow/util/key_value_metadata.h>
#include <parquet/statistics.h>

#include "formats/parquet/leaf.h"
#include "formats/parquet/parquet.h"
#include "formats/parquet/verify.h"

namespace hivemend {
namespace {

bool HasFieldIds(const parquet::schema::Node& node) {
  const auto* group = dynamic_cast<const parquet::schema::GroupNode*>(&node);
  for (int i = 0; group != nullptr && i < group->field_count(); ++i) {
    if (group->field(i)->field_id() >= 0 || HasFieldIds(*group->field(i))) return true;
  }
  return false;
}

/// An old list is a repeated node that is not the middle level of a list or a map.
void AddLayout(const parquet::schema::GroupNode& group, FileProfile& profile) {
  for (int i = 0; i < group.field_count(); ++i) {
    const parquet::schema::Node& node = *group.field(i);
    const auto* inner = dynamic_cast<const parquet::schema::GroupNode*>(&node);
    const bool is_entry = node.is_repeated() && group.field_count() == 1 && group.logical_type()->is_map();
    const bool is_middle =
        is_entry || (group.field_count() == 1 && group.logical_type()->is_list() && IsElementWrapper(group, node));
    if (is_entry && (inner == nullptr || inner->field_count() != 2)) profile.oddity = "a map without values";
    const bool is_bare = !group.logical_type()->is_list() || node.logical_type()->is_map();
    if (node.is_repeated() && !is_middle)
      profile.lists = std::max(profile.lists, is_bare ? ParquetLists::kBare : ParquetLists::kTwoLevel);
    if (inner != nullptr) AddLayout(*inner, profile);
  }
}

/// False if the chunk has values and no bounds. The library knows whose statistics are in a wrong order.
bool AddChunk(const parquet::ColumnChunkMetaData& chunk, const Type& type, LeafProfile& leaf) {
  const auto statistics = chunk.is_stats_set() ? chunk.encoded_statistics() : nullptr;
  const bool counts_nulls = statistics && statistics->has_null_count && statistics->null_count >= 0;
  leaf.nulls = counts_nulls ? leaf.nulls.transform([&](std::uint64_t sum) { return sum + statistics->null_count; })
                            : std::nullopt;
  if (counts_nulls && statistics->null_count == chunk.num_values()) return true;
  leaf.is_all_null = false;
  if (!statistics || !statistics->has_min || !statistics->has_max || type.IsFloating()) return false;
  Value lowest = ParquetBound(statistics->min(), chunk.type(), type);
  Value highest = ParquetBound(statistics->max(), chunk.type(), type);
  if (lowest.IsNull() || highest.IsNull() || Precedes(highest, lowest)) return false;
  if (leaf.lowest.IsNull() || Precedes(lowest, leaf.lowest)) leaf.lowest = std::move(lowest);
  if (leaf.highest.IsNull() || Precedes(leaf.highest, highest)) leaf.highest = std::move(highest);
  return true;
}

void AddStatistics(const parquet::FileMetaData& metadata, const CachedSchema& schema, FileProfile& profile) {
  std::vector<bool> is_unbounded(profile.leaves.size());
  for (int index = 0; index < metadata.num_row_groups(); ++index) {
    const std::unique_ptr<parquet::RowGroupMetaData> group = metadata.RowGroup(index);
    if (group->num_rows() == 0) continue;
    profile.rows += static_cast<std::uint64_t>(group->num_rows());
    for (std::size_t i = 0; i < profile.leaves.size(); ++i) {
      const std::unique_ptr<parquet::ColumnChunkMetaData> chunk = group->ColumnChunk(static_cast<int>(i));
      if (i == 0)
        profile.split_offsets.push_back(
            ChunkStart(chunk->has_dictionary_page() ? chunk->dictionary_page_offset() : 0, chunk->data_page_offset()));
      if (!AddChunk(*chunk, schema.parts[i].type, profile.leaves[i])) is_unbounded[i] = true;
    }
  }
  for (std::size_t i = 0; i < profile.leaves.size(); ++i) {
    if (is_unbounded[i]) profile.leaves[i].lowest = profile.leaves[i].highest = Value();
  }
}

}  // namespace

Result<FileProfile> ProfileParquet(const InputFile& file) {
  FileProfile profile;
  HM_TRY(WithParquetReader(file, [&](parquet::ParquetFileReader& reader, const CachedSchema& schema) {
    const parquet::FileMetaData& metadata = *reader.metadata();
    for (int i = 0; i < metadata.num_columns(); ++i) {
      const int id = metadata.schema()->Column(i)->schema_node()->field_id();
      profile.leaves.push_back(
          {.field_id = id >= 0 ? std::optional(id) : std::nullopt, .nulls = 0, .is_all_null = true});
    }
    AddStatistics(metadata, schema, profile);
    profile.has_field_ids = HasFieldIds(*metadata.schema()->group_node());
    AddLayout(*metadata.schema()->group_node(), profile);
    const auto& pairs = metadata.key_value_metadata();
    const std::string spark = pairs ? pairs->Get("org.apache.spark.version").ValueOr("") : "";
    profile.has_only_microseconds = !spark.empty();
    // Spark 3.0 still wrote INT96 in the old calendar, and left no mark.
    profile.has_julian_times = spark.starts_with("3.0") || (pairs && pairs->Contains("org.apache.spark.legacyINT96"));
    return Status();
  }));
  return profile;
}

Status ReadParquetLeaves(const InputFile& file, std::span<const std::size_t> leaves, FileProfile& profile) {
  return WithParquetReader(file, [&](parquet::ParquetFileReader& reader, const CachedSchema& schema) {
    for (int group = 0; group < reader.metadata()->num_row_groups(); ++group) {
      for (const std::size_t leaf :
           reader.metadata()->RowGroup(group)->num_rows() > 0 ? leaves : std::span<const std::size_t>()) {
        for (Leaf cells(reader.RowGroup(group)->Column(static_cast<int>(leaf)), schema.parts.at(leaf).type);
             cells.repetition() >= 0;)
          profile.leaves.at(leaf).See(cells.Take());
      }
    }
    return Status();
  });
}

}  // namespace hivemend
