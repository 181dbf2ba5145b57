#include <arrow/util/key_value_metadata.h>
#include <parquet/statistics.h>

#include <algorithm>

#include "base/byte_cursor.h"
#include "base/hash.h"
#include "formats/library_failure.h"
#include "formats/parquet/footer/footer_walk.h"
#include "formats/parquet/footer/thrift_compact.h"
#include "formats/parquet/library.h"
#include "formats/parquet/parquet.h"

namespace hivemend {
namespace {

void SeeChunk(const parquet::ColumnChunkMetaData& chunk, ParquetFooter& footer, ParquetFooter::Leaf& leaf) {
  footer.codec = std::max(footer.codec, CodecOf(chunk.compression()));
  const std::shared_ptr<parquet::EncodedStatistics> statistics = chunk.encoded_statistics();
  const bool all_null = statistics && statistics->has_null_count && statistics->null_count == chunk.num_values();
  leaf.has_values = leaf.has_values || (!all_null && chunk.num_values() > 0);
  if (!statistics || !statistics->has_min) return;
  ByteCursor minimum(statistics->min());
  if (chunk.type() == parquet::Type::INT64) leaf.least = std::min(leaf.least, minimum.LittleEndian<std::int64_t>());
  if (chunk.type() == parquet::Type::INT32)
    leaf.least = std::min<std::int64_t>(leaf.least, minimum.LittleEndian<std::int32_t>());
}

/// What WalkParquetFooter gives, from the library's objects. It points into `metadata`.
ParquetFooter Summarise(const parquet::FileMetaData& metadata) {
  ParquetFooter footer{.created_by = metadata.created_by()};
  for (int group_index = 0; group_index < metadata.num_row_groups(); ++group_index) {
    const std::unique_ptr<parquet::RowGroupMetaData> group = metadata.RowGroup(group_index);
    footer.rows += static_cast<std::uint64_t>(group->num_rows());
    footer.leaves.resize(static_cast<std::size_t>(group->num_columns()));
    for (int leaf = 0; leaf < group->num_columns(); ++leaf) {
      SeeChunk(*group->ColumnChunk(leaf), footer, footer.leaves[static_cast<std::size_t>(leaf)]);
    }
  }
  if (const auto& pairs = metadata.key_value_metadata()) {
    for (std::int64_t i = 0; i < pairs->size(); ++i) footer.metadata.emplace_back(pairs->key(i), pairs->value(i));
  }
  return footer;
}

/// parquet-mr 1.11.0 gives a map's inner group the logical type UNKNOWN, which Java's readers pass over and Arrow
/// refuses. MAP is what that group's older annotation means, and takes the same one byte.
std::string WithMapsAnnotated(std::string_view footer) {
  constexpr int kSchema = 2;
  constexpr int kChildren = 5;
  constexpr int kLogicalType = 10;
  std::string bytes(footer);
  ThriftCompact in(footer);
  const auto element = [&](std::uint64_t, ThriftCompact::Wire) {
    bool is_group = false;
    in.ForEachField([&](int id, ThriftCompact::Wire) {
      is_group = is_group || (id == kChildren && !in.Rest().starts_with('\0'));
      if (id == kLogicalType && is_group && in.Rest().starts_with('\xBC'))
        bytes[footer.size() - in.Rest().size()] = '\x2C';
      return false;
    });
  };
  in.ForEachField([&](int id, ThriftCompact::Wire wire) {
    const bool is_schema = id == kSchema && wire == ThriftCompact::kList;
    if (is_schema) in.ForEachElement(element);
    return is_schema;
  });
  return bytes;
}

}  // namespace

Result<std::shared_ptr<parquet::FileMetaData>> ParseParquetFooter(std::string_view footer) {
  if (ParquetSchemaDepth(footer) > 2 * Type::kMaxDepth + 2) {  // A list takes two levels.
    return Unsupported("its schema is nested deeper than {} levels", Type::kMaxDepth);
  }
  try {
    auto length = static_cast<std::uint32_t>(footer.size());
    return parquet::FileMetaData::Make(WithMapsAnnotated(footer).data(), &length);
  } catch (const std::exception& error) {
    return LibraryFailure("its footer", error);
  }
}

Result<FileFacts> DescribeParquetByLibrary(FileTail& tail, SchemaCache& schemas) {
  HM_ASSIGN(const std::string_view bytes, ParquetFooterBytes(tail));
  HM_ASSIGN(const std::shared_ptr<parquet::FileMetaData> metadata, ParseParquetFooter(bytes));
  HM_ASSIGN(CachedSchema schema, ConvertParquetSchema(*metadata->schema()));
  schema.schema = schemas.Intern(*schema.schema);
  try {
    return ParquetFacts(Summarise(*metadata), schema);
  } catch (const std::exception& error) {
    return LibraryFailure("its footer", error);
  }
}

Result<CachedSchema> ParseParquetSchema(std::string_view through_schema) {
  // The schema alone, closed as a footer with no rows and no row groups.
  const std::string alone = std::string(through_schema).append("\x16\x00\x19\x0c\x00", 5);
  HM_ASSIGN(const std::shared_ptr<parquet::FileMetaData> metadata, ParseParquetFooter(alone));
  return ConvertParquetSchema(*metadata->schema());
}

}  // namespace hivemend
