#include <parquet/statistics.h>

#include "base/byte_cursor.h"
#include "formats/parquet/leaf.h"
#include "formats/parquet/parquet.h"

namespace hivemend {

Value ParquetBound(const std::string& encoded, parquet::Type::type physical, const Type& type) {
  ByteCursor cursor(encoded);
  switch (physical) {
    case parquet::Type::BOOLEAN: return {cursor.Byte() != 0};
    case parquet::Type::INT32:
      return type.encoding == Encoding::kUnsigned ? ParquetInteger(cursor.LittleEndian<std::uint32_t>(), type)
                                                  : ParquetInteger(cursor.LittleEndian<std::int32_t>(), type);
    case parquet::Type::INT64: return ParquetInteger(cursor.LittleEndian<std::int64_t>(), type);
    case parquet::Type::INT96: return {};  // It has no defined order.
    case parquet::Type::FLOAT: return {cursor.LittleEndian<float>()};
    case parquet::Type::DOUBLE: return {cursor.LittleEndian<double>()};
    default: return ParquetBytes(encoded, type);
  }
}

Result<std::vector<Values>> ReadParquetBounds(const InputFile& file) {
  std::vector<Values> rows;
  HM_TRY(WithParquetReader(file, [&](parquet::ParquetFileReader& reader, const CachedSchema& schema) {
    const Fields& columns = schema.schema->columns;
    for (int group = 0; group < reader.metadata()->num_row_groups(); ++group) {
      const std::unique_ptr<parquet::RowGroupMetaData> chunks = reader.metadata()->RowGroup(group);
      Values lowest(columns.size());
      Values highest(columns.size());
      for (int leaf = 0; const CachedSchema::Part& part : schema.parts) {
        const std::unique_ptr<parquet::ColumnChunkMetaData> chunk = chunks->ColumnChunk(leaf++);
        const Type& type = columns[part.column].type;
        const auto statistics = type.IsNumber() && chunk->is_stats_set() ? chunk->encoded_statistics() : nullptr;
        if (statistics && statistics->has_min)
          lowest[part.column] = ParquetBound(statistics->min(), chunk->type(), type);
        if (statistics && statistics->has_max)
          highest[part.column] = ParquetBound(statistics->max(), chunk->type(), type);
      }
      rows.insert(rows.end(), {std::move(lowest), std::move(highest)});
    }
    return Status();
  }));
  return rows;
}

}  // namespace hivemend
