#pragma once

#include <parquet/column_writer.h>

#include "formats/parquet/leaf.h"

namespace hivemend {

/// Of the stored values and the levels of a column, wherever its pages and chunks end.
struct ValueDigest {
  std::uint64_t of_levels = 0;
  std::uint64_t of_values = 0;
  bool has_nan = false;

  bool operator==(const ValueDigest&) const = default;
};

/// Adds a whole chunk to the digest, and to the writer if there is one. No value is interpreted, so none can change its
/// meaning. It throws what the library throws.
void PassChunk(parquet::RowGroupReader& group, int leaf, parquet::ColumnWriter* writer, ValueDigest& digest);

}  // namespace hivemend
