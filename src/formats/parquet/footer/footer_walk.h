#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "base/codec.h"

namespace hivemend {

/// What a check needs from a Parquet footer. The views point into the footer's bytes.
struct ParquetFooter {
  struct Leaf {
    bool has_values = false;         ///< False only where statistics prove that every value is NULL.
    std::int64_t least = INT64_MAX;  ///< Of the minimums that are 4 or 8 bytes long, read as integers.
  };

  std::string_view through_schema;  ///< From the start of the footer to the end of its schema.
  std::uint64_t rows = 0;
  std::uint64_t data_end = 0;  ///< No less than where the last data page starts.
  std::vector<Leaf> leaves;
  Codec codec = Codec::kNone;
  std::string_view created_by;
  std::vector<std::pair<std::string_view, std::string_view>> metadata;
};

/// Nothing when the bytes are not a footer of the usual shape. The library then has the last word.
std::optional<ParquetFooter> WalkParquetFooter(std::string_view bytes);

/// How deep the schema nests. The library would recurse that deep, so this is asked first.
int ParquetSchemaDepth(std::string_view footer);

}  // namespace hivemend
