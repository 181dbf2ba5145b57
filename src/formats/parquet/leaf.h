#pragma once

#include <parquet/column_reader.h>
#include <parquet/file_reader.h>

#include "formats/parquet/library.h"

namespace hivemend {

using ParquetUse = std::function<Status(parquet::ParquetFileReader&, const CachedSchema&)>;

/// Opens the file with the library and runs `use`, turning what the library throws into a failure.
Status WithParquetReader(const InputFile& file, const ParquetUse& use);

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
