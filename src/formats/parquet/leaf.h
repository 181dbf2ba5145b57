#pragma once

#include <parquet/column_reader.h>
#include <parquet/file_reader.h>

#include "formats/parquet/library.h"

namespace hivemend {

using ParquetUse = std::function<Status(parquet::ParquetFileReader&, const CachedSchema&)>;

/// Engines do not verify them unless they are told to.
enum class PageChecksums : std::uint8_t { kIgnore, kVerify };

/// Opens the file with the library and runs `use`, turning what the library throws into a failure.
Status WithParquetReader(const InputFile& file, const ParquetUse& use,
                         PageChecksums checksums = PageChecksums::kIgnore);

/// Arrow writes empty pages, and its reader stops at each as at the chunk's end. So many in a row are the end.
inline constexpr int kMostEmptyPages = 64;

/// Calls a generic lambda with the library's tag for a physical type.
template <typename Use>
auto ByPhysicalType(parquet::Type::type type, Use use) {
  switch (type) {
    case parquet::Type::BOOLEAN: return use.template operator()<parquet::BooleanType>();
    case parquet::Type::INT32: return use.template operator()<parquet::Int32Type>();
    case parquet::Type::INT64: return use.template operator()<parquet::Int64Type>();
    case parquet::Type::INT96: return use.template operator()<parquet::Int96Type>();
    case parquet::Type::FLOAT: return use.template operator()<parquet::FloatType>();
    case parquet::Type::DOUBLE: return use.template operator()<parquet::DoubleType>();
    case parquet::Type::BYTE_ARRAY: return use.template operator()<parquet::ByteArrayType>();
    default: return use.template operator()<parquet::FLBAType>();
  }
}

/// One leaf column, a value and its levels at a time.
class Leaf {
 public:
  Leaf(std::shared_ptr<parquet::ColumnReader> reader, const Type& type) : reader_(std::move(reader)), type_(&type) {
    Take();
  }

  int definition() const { return definition_; }
  /// Negative at the end of the column.
  int repetition() const { return repetition_; }

  Value Take();

 private:
  template <typename Physical>
  void Advance();

  std::shared_ptr<parquet::ColumnReader> reader_;
  const Type* type_;
  std::int16_t definition_ = 0;
  std::int16_t repetition_ = 0;
  Value value_;
};

}  // namespace hivemend
