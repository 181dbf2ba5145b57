#pragma once

#include <array>
#include <string>
#include <vector>

#include "formats/parquet/footer/thrift_compact.h"

namespace hivemend {

/// Where the fields that a check needs lie within the bytes of a ColumnChunk. Zero for one that is not there.
struct ChunkShape {
  std::uint32_t size = 0;  ///< Zero if it is malformed.
  std::uint32_t codec = 0;
  std::uint32_t values = 0;
  std::uint32_t first_page = 0;
  std::uint32_t nulls = 0;
  std::array<std::uint32_t, 2> minimums{};  ///< The old field and the new.
};

/// Finds the shapes of one column's chunks. From file to file they mostly differ only in the bits that hold values, and
/// comparing the other bits is several times cheaper than walking the fields. The answer never depends on what it saw
/// before.
class ChunkShapes {
 public:
  /// Of the chunk that the bytes start with.
  ChunkShape Of(std::string_view bytes);

 private:
  using Block = std::uint64_t __attribute__((vector_size(16)));

  struct Pattern {
    static constexpr std::size_t kLongest = 256;

    bool Matches(std::string_view bytes) const;

    ChunkShape shape;
    std::vector<Block> blocks;  ///< In turns, which bits give the shape, and what they are.
  };

  void Learn(std::string_view bytes, const ChunkShape& shape);

  std::array<Pattern, 4> patterns_;  ///< Those that match more often drift to the front.
  int credit_ = 0;                   ///< Learning costs more than a walk, so it stops where it does not pay.
};

}  // namespace hivemend
