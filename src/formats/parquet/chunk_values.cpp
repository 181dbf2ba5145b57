#include "formats/parquet/chunk_values.h"

#include <cmath>
#include <deque>

#include "base/hash.h"

namespace hivemend {
namespace {

template <typename Physical>
class ChunkPass {
 public:
  ChunkPass(parquet::ColumnReader& reader, parquet::ColumnWriter* writer, ValueDigest& digest)
      : reader_(static_cast<parquet::TypedColumnReader<Physical>&>(reader)),
        writer_(static_cast<parquet::TypedColumnWriter<Physical>*>(writer)),
        digest_(digest) {}

  /// Gives the number of rows.
  std::int64_t Run(std::int64_t levels) {
    constexpr std::int64_t kLevelsReadAtOnce = 4096;
    const auto room = static_cast<std::size_t>(std::clamp<std::int64_t>(levels, 1, kLevelsReadAtOnce));
    std::vector<std::int16_t> definitions(room);
    std::vector<std::int16_t> repetitions(room);
    std::vector<Held> values(room);
    std::int64_t rows = 0;
    for (int empty_pages = 0; levels > 0;) {
      std::int64_t present = 0;
      const std::int64_t read = reader_.ReadBatch(std::ssize(values), definitions.data(), repetitions.data(),
                                                  reinterpret_cast<Stored*>(values.data()), &present);
      empty_pages = read == 0 ? empty_pages + 1 : 0;
      if (empty_pages > kMostEmptyPages)
        throw parquet::ParquetException("a column has fewer values than its footer says");
      if (read == 0) continue;
      levels -= read;
      // A page that is written must not start within a row.
      if (repetitions[0] == 0) Write();
      for (std::int64_t i = 0; i < read; ++i) {
        constexpr std::uint64_t kOdd = 0x9E3779B97F4A7C15;
        digest_.of_levels =
            digest_.of_levels * kOdd + static_cast<std::uint64_t>((definitions[i] + 1) << 16 | repetitions[i]);
        rows += repetitions[i] == 0 ? 1 : 0;
      }
      const std::span<Held> found(values.data(), present);
      for (const Held& value : found) See(value);
      if (writer_ != nullptr) Keep(std::span(definitions).first(read), std::span(repetitions).first(read), found);
    }
    Write();
    return rows;
  }

 private:
  using Stored = Physical::c_type;
  using Held = std::conditional_t<std::same_as<Stored, bool>, char, Stored>;
  static constexpr bool kIsPointer = std::same_as<Stored, parquet::ByteArray> || std::same_as<Stored, parquet::FLBA>;

  std::string_view BytesOf(const Held& value) const {
    if constexpr (std::same_as<Stored, parquet::ByteArray>)
      return {reinterpret_cast<const char*>(value.ptr), value.len};
    else if constexpr (kIsPointer)
      return {reinterpret_cast<const char*>(value.ptr), static_cast<std::size_t>(reader_.descr()->type_length())};
    else
      return {reinterpret_cast<const char*>(&value), sizeof value};
  }

  void See(const Held& value) {
    digest_.of_values = Hash(BytesOf(value), digest_.of_values);
    if constexpr (std::floating_point<Stored>) digest_.has_nan = digest_.has_nan || std::isnan(value);
  }

  void Keep(std::span<const std::int16_t> definitions, std::span<const std::int16_t> repetitions,
            std::span<Held> values) {
    const bool is_repeated = reader_.descr()->max_repetition_level() > 0;
    // The reader's next page takes the place of these bytes.
    if constexpr (kIsPointer) {
      for (Held& value : is_repeated ? values : std::span<Held>())
        value.ptr = reinterpret_cast<const std::uint8_t*>(bytes_.emplace_back(BytesOf(value)).data());
    }
    definitions_.append_range(definitions);
    repetitions_.append_range(repetitions);
    values_.append_range(values);
    if (!is_repeated) Write();
  }

  void Write() {
    if (definitions_.empty()) return;
    writer_->WriteBatch(std::ssize(definitions_), definitions_.data(), repetitions_.data(),
                        reinterpret_cast<const Stored*>(values_.data()));
    definitions_.clear();
    repetitions_.clear();
    values_.clear();
    bytes_.clear();
  }

  parquet::TypedColumnReader<Physical>& reader_;
  parquet::TypedColumnWriter<Physical>* writer_;
  ValueDigest& digest_;
  std::vector<std::int16_t> definitions_;
  std::vector<std::int16_t> repetitions_;
  std::vector<Held> values_;
  std::deque<std::string> bytes_;
};

}  // namespace

void PassChunk(parquet::RowGroupReader& group, int leaf, parquet::ColumnWriter* writer, ValueDigest& digest) {
  const std::shared_ptr<parquet::ColumnReader> reader = group.Column(leaf);
  const std::int64_t rows = ByPhysicalType(reader->type(), [&]<typename Physical> {
    return ChunkPass<Physical>(*reader, writer, digest).Run(group.metadata()->ColumnChunk(leaf)->num_values());
  });
  if (rows != group.metadata()->num_rows())
    throw parquet::ParquetException("a column has another number of rows than its row group");
}

}  // namespace hivemend
