#pragma once

#include <arrow/io/memory.h>
#include <parquet/file_writer.h>

#include "formats/parquet/chunk_values.h"

namespace hivemend {

/// Gathers the values of many row groups into one, which is a file in memory. It throws what the library throws.
class GroupEncoder {
 public:
  /// With its schema and codecs.
  explicit GroupEncoder(parquet::RowGroupReader& first);

  void Add(parquet::RowGroupReader& group);
  std::uint64_t Size() const;
  std::shared_ptr<arrow::Buffer> Finish();

  std::vector<ValueDigest> digests;  ///< By leaf.

 private:
  std::shared_ptr<arrow::io::BufferOutputStream> sink_ = parquet::CreateOutputStream();
  std::unique_ptr<parquet::ParquetFileWriter> file_;
  parquet::RowGroupWriter* group_ = nullptr;
};

}  // namespace hivemend
