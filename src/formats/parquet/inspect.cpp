#include <arrow/util/key_value_metadata.h>
#include <parquet/statistics.h>

#include "formats/library_failure.h"
#include "formats/parquet/library.h"
#include "formats/parquet/parquet.h"

namespace hivemend {
namespace {

Json ChunkReport(const parquet::ColumnChunkMetaData& chunk, const CachedSchema::Part& leaf) {
  Strings encodings;
  for (const parquet::Encoding::type encoding : chunk.encodings())
    encodings.push_back(parquet::EncodingToString(encoding));
  const parquet::EncodedStatistics none;
  const std::shared_ptr<parquet::EncodedStatistics> given = chunk.is_stats_set() ? chunk.encoded_statistics() : nullptr;
  const parquet::EncodedStatistics& statistics = given ? *given : none;
  const auto bound = [&](bool present, const std::string& encoded) {
    return present ? ToJson(ParquetBound(encoded, chunk.type(), leaf.type), leaf.type) : Json();
  };
  return Json::Object{{"column", leaf.path},
                      {"physical_type", parquet::TypeToString(chunk.type())},
                      {"codec", NameOf(CodecOf(chunk.compression()))},
                      {"bytes", chunk.total_compressed_size()},
                      {"values", chunk.num_values()},
                      {"nulls", statistics.has_null_count ? Json(statistics.null_count) : Json()},
                      {"min", bound(statistics.has_min, statistics.min())},
                      {"max", bound(statistics.has_max, statistics.max())},
                      {"encodings", encodings}};
}

Json RowGroupsReport(const parquet::FileMetaData& metadata, const CachedSchema& schema) {
  Json::Array groups;
  for (int index = 0; index < metadata.num_row_groups(); ++index) {
    const std::unique_ptr<parquet::RowGroupMetaData> group = metadata.RowGroup(index);
    Json::Array chunks;
    for (const CachedSchema::Part& leaf : schema.parts) {
      chunks.push_back(ChunkReport(*group->ColumnChunk(static_cast<int>(chunks.size())), leaf));
    }
    groups.emplace_back(Json::Object{{"rows", group->num_rows()}, {"columns", std::move(chunks)}});
  }
  return groups;
}

}  // namespace

Status InspectParquet(const InputFile& file, Json& report) {
  HM_ASSIGN(FileTail tail, FileTail::Read(file));
  HM_ASSIGN(const std::string_view footer, ParquetFooterBytes(tail));
  HM_ASSIGN(const std::shared_ptr<parquet::FileMetaData> metadata, ParseParquetFooter(footer));
  HM_ASSIGN(const CachedSchema schema, ConvertParquetSchema(*metadata->schema()));
  Json::Object pairs;
  if (const auto& given = metadata->key_value_metadata()) {
    for (std::int64_t i = 0; i < given->size(); ++i) pairs.emplace_back(given->key(i), given->value(i));
  }
  report.Set("created_by", Json::StringOrNull(metadata->created_by())).Set("metadata", std::move(pairs));
  try {
    report.Set("row_groups", RowGroupsReport(*metadata, schema));
    return {};
  } catch (const std::exception& error) {
    return LibraryFailure("its footer", error);
  }
}

}  // namespace hivemend
