#include "formats/parquet/footer/chunk_shape.h"

#include <algorithm>

namespace hivemend {
namespace {

using enum ThriftCompact::Wire;

// The numbers below are field ids of the Parquet format's structs.
[[gnu::flatten]] ChunkShape WalkChunk(std::string_view bytes) {
  ChunkShape shape;
  ThriftCompact in(bytes);
  const auto here = [&] { return static_cast<std::uint32_t>(bytes.size() - in.Rest().size()); };
  const auto statistic = [&](int id, ThriftCompact::Wire wire) {
    if (id == 3 && wire == kI64) shape.nulls = here();
    if ((id == 2 || id == 6) && wire == kBinary) shape.minimums[id == 2 ? 0 : 1] = here();
    return false;
  };
  const auto detail = [&](int id, ThriftCompact::Wire wire) {
    if (id == 4 && wire == kI32) shape.codec = here();
    if (id == 5 && wire == kI64) shape.values = here();
    if (id == 9 && wire == kI64) shape.first_page = here();
    if (id == 12 && wire == kStruct) in.ForEachField(statistic);
    return id == 12 && wire == kStruct;
  };
  in.ForEachField([&](int id, ThriftCompact::Wire wire) {
    if (id == 3 && wire == kStruct) in.ForEachField(detail);
    return id == 3 && wire == kStruct;
  });
  shape.size = in.ok() ? here() : 0;
  return shape;
}

/// Clears the bits of a well-formed value that do not decide where anything starts or ends.
void ClearValueBits(ThriftCompact& in, ThriftCompact::Wire wire, const char* start, std::string& mask) {
  if (wire == kStruct) {
    return in.ForEachField([&](int, ThriftCompact::Wire inner) {
      ClearValueBits(in, inner, start, mask);
      return true;
    });
  }
  if (wire == kList || wire == kSet)
    return in.ForEachElement([&](std::uint64_t, ThriftCompact::Wire inner) { ClearValueBits(in, inner, start, mask); });
  const char* first = in.Rest().begin();
  if (wire == kBinary) {
    first = in.Binary().begin();
  } else {
    in.Skip(wire);
  }
  std::fill(mask.begin() + (first - start), mask.begin() + (in.Rest().begin() - start),
            wire >= kI16 && wire <= kI64 ? '\x80' : '\0');
}

}  // namespace

bool ChunkShapes::Pattern::Matches(std::string_view bytes) const {
  if (blocks.empty() || bytes.size() < blocks.size() / 2 * sizeof(Block)) return false;
  Block different{};
  const char* at = bytes.begin();
  for (std::size_t i = 0; i < blocks.size(); i += 2, at += sizeof(Block)) {
    Block found;
    std::memcpy(&found, at, sizeof found);
    different |= (found & blocks[i]) ^ blocks[i + 1];
  }
  return (different[0] | different[1]) == 0;
}

void ChunkShapes::Learn(std::string_view bytes, const ChunkShape& shape) {
  std::string mask(shape.size, '\xFF');
  ThriftCompact in(bytes);
  ClearValueBits(in, kStruct, bytes.begin(), mask);
  auto* const unused = std::ranges::find_if(patterns_, [](const Pattern& each) { return each.blocks.empty(); });
  Pattern& pattern = unused == patterns_.end() ? patterns_.back() : *unused;
  pattern.shape = shape;
  pattern.blocks.clear();
  for (std::size_t at = 0; at < mask.size(); at += sizeof(Block)) {
    Block bits{};
    Block found{};
    const std::size_t size = mask.copy(reinterpret_cast<char*>(&bits), sizeof bits, at);
    bytes.copy(reinterpret_cast<char*>(&found), size, at);
    pattern.blocks.insert(pattern.blocks.end(), {bits, found & bits});
  }
}

ChunkShape ChunkShapes::Of(std::string_view bytes) {
  constexpr int kCostOfLearning = 8;
  constexpr int kMostCredit = 8 * kCostOfLearning;
  credit_ = std::min(credit_ + 1, kMostCredit);
  if (patterns_[0].Matches(bytes)) return patterns_[0].shape;
  for (std::size_t i = 1; i < patterns_.size(); ++i) {
    if (!patterns_[i].Matches(bytes)) continue;
    std::swap(patterns_[i], patterns_[i - 1]);
    return patterns_[i - 1].shape;
  }
  const ChunkShape shape = WalkChunk(bytes);
  if (credit_ > 0 && shape.size > 0 && shape.size <= Pattern::kLongest) {
    credit_ -= kCostOfLearning;
    Learn(bytes, shape);
  }
  return shape;
}

}  // namespace hivemend
