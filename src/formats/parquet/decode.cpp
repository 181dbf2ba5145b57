#include "formats/parquet/leaf.h"
#include "formats/parquet/parquet.h"

namespace hivemend {
namespace {

constexpr std::int64_t kLevelsDecodedAtOnce = 4096;

/// Gives the rows that the chunk holds.
template <typename Physical>
std::int64_t DecodeChunk(parquet::ColumnReader& reader) {
  std::vector<std::int16_t> definitions(kLevelsDecodedAtOnce);
  std::vector<std::int16_t> repetitions(kLevelsDecodedAtOnce);
  const auto values = std::make_unique<std::array<typename Physical::c_type, kLevelsDecodedAtOnce>>();
  std::int64_t rows = 0;
  for (int empty = 0; empty <= kMostEmptyPages;) {
    std::int64_t present = 0;
    const std::int64_t levels = static_cast<parquet::TypedColumnReader<Physical>&>(reader).ReadBatch(
        kLevelsDecodedAtOnce, definitions.data(), repetitions.data(), values->data(), &present);
    rows += std::count(repetitions.begin(), repetitions.begin() + levels, 0);
    empty = levels == 0 ? empty + 1 : 0;
  }
  return rows;
}

}  // namespace

Status DecodeParquet(const InputFile& file) {
  return WithParquetReader(
      file,
      [](parquet::ParquetFileReader& reader, const CachedSchema& schema) -> Status {
        for (int index = 0; index < reader.metadata()->num_row_groups(); ++index) {
          const std::shared_ptr<parquet::RowGroupReader> group = reader.RowGroup(index);
          const std::int64_t meant = group->metadata()->num_rows();
          for (std::size_t leaf = 0; meant > 0 && leaf < schema.parts.size(); ++leaf) {
            const std::shared_ptr<parquet::ColumnReader> chunk = group->Column(static_cast<int>(leaf));
            const std::int64_t rows =
                ByPhysicalType(chunk->type(), [&]<typename Physical> { return DecodeChunk<Physical>(*chunk); });
            if (rows < meant)
              return Invalid("{} holds {} of its row group's {} rows", schema.parts[leaf].path, rows, meant);
          }
        }
        return {};
      },
      PageChecksums::kVerify);
}

}  // namespace hivemend
