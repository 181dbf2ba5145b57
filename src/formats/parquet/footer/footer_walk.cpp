#include "formats/parquet/footer/footer_walk.h"

#include <algorithm>
#include <array>
#include <string>

#include "formats/parquet/footer/chunk_shape.h"

namespace hivemend {
namespace {

using Wire = ThriftCompact::Wire;

constexpr std::size_t kUsualLeaves = 60;
constexpr std::size_t kMostLeavesRemembered = 4096;

thread_local std::string last_schema;
thread_local std::vector<ChunkShapes> shapes_by_leaf;

// The numbers below are field ids of the Parquet format's structs.
class FooterWalker {
 public:
  FooterWalker(std::string_view bytes, ParquetFooter& footer) : bytes_(bytes), in_(bytes), footer_(footer) {}

  bool Walk() {
    int seen = 0;
    in_.ForEachField([&](int id, Wire wire) {
      if (id <= 4 && id == seen + 1) ++seen;
      if (id == 2 && wire == Wire::kList) {
        SkipSchema();
        footer_.through_schema = bytes_.substr(0, bytes_.size() - in_.Rest().size());
      } else if (id == 4 && wire == Wire::kList) {
        EachStruct([&](std::uint64_t) { RowGroup(); });
      } else if (id == 5 && wire == Wire::kList) {
        EachStruct([&](std::uint64_t) { KeyValue(); });
      } else if (id == 6 && wire == Wire::kBinary) {
        footer_.created_by = in_.Binary();
      } else {
        return false;
      }
      return true;
    });
    return in_.ok() && seen == 4 && !footer_.through_schema.empty();
  }

 private:
  template <typename Read>
  void EachStruct(Read read) {
    in_.ForEachElement([&](std::uint64_t index, Wire wire) { wire == Wire::kStruct ? read(index) : in_.MarkFailed(); });
  }

  /// A table's files mostly repeat its schema. A value marks its own end, so equal bytes are the same value.
  void SkipSchema() {
    const std::string_view rest = in_.Rest();
    if (!last_schema.empty() && rest.starts_with(last_schema)) {
      in_.Take(last_schema.size());
      return;
    }
    in_.Skip(Wire::kList);
    last_schema = rest.substr(0, in_.ok() ? rest.size() - in_.Rest().size() : 0);
  }

  void KeyValue() {
    auto& [key, value] = footer_.metadata.emplace_back();
    in_.ForEachField([&](int id, Wire wire) {
      if (wire == Wire::kBinary) (id == 1 ? key : value) = in_.Binary();
      return wire == Wire::kBinary;
    });
  }

  // The row count is summed here because some writers leave the file's own at 0.
  void RowGroup() {
    in_.ForEachField([&](int id, Wire wire) {
      if (id == 1 && wire == Wire::kList) {
        EachStruct([&](std::uint64_t leaf) { ColumnChunk(leaf); });
      } else if (id == 3 && wire == Wire::kI64) {
        footer_.rows += static_cast<std::uint64_t>(in_.Zigzag());
      } else {
        return false;
      }
      return true;
    });
  }

  void ColumnChunk(std::size_t index) {
    if (index >= kMaxLeaves) return in_.MarkFailed();
    if (index == footer_.leaves.size()) footer_.leaves.emplace_back();
    if (index == shapes_.size() && index < kMostLeavesRemembered) shapes_.emplace_back();
    const std::string_view bytes = in_.Rest();
    const ChunkShape shape = shapes_[index % kMostLeavesRemembered].Of(bytes);
    if (shape.size == 0) return in_.MarkFailed();
    in_.Take(shape.size);
    const auto at = [&](std::uint32_t offset) { return ThriftCompact({bytes.begin() + offset, bytes.end()}); };
    const auto number = [&](std::uint32_t offset, std::int64_t otherwise) {
      return offset == 0 ? otherwise : at(offset).Zigzag();
    };
    SeeCodec(number(shape.codec, 0));
    footer_.data_end = std::max(footer_.data_end, static_cast<std::uint64_t>(number(shape.first_page, 0)));
    ParquetFooter::Leaf& leaf = footer_.leaves[index];
    if (!leaf.has_values) {
      const std::int64_t values = number(shape.values, -1);
      leaf.has_values = values != number(shape.nulls, -2) && values != 0;
    }
    for (const std::uint32_t offset : shape.minimums) {
      ByteCursor minimum(offset == 0 ? "" : at(offset).Binary());
      if (minimum.Rest().size() == 8) leaf.least = std::min(leaf.least, minimum.LittleEndian<std::int64_t>());
      if (minimum.Rest().size() == 4)
        leaf.least = std::min<std::int64_t>(leaf.least, minimum.LittleEndian<std::int32_t>());
    }
  }

  void SeeCodec(std::int64_t code) {
    constexpr std::array kCodecs{Codec::kNone,   Codec::kSnappy, Codec::kGzip, Codec::kLzo,
                                 Codec::kBrotli, Codec::kLz4,    Codec::kZstd, Codec::kLz4Raw};
    if (code < 0 || code >= std::ssize(kCodecs)) return in_.MarkFailed();
    footer_.codec = std::max(footer_.codec, kCodecs.at(static_cast<std::size_t>(code)));  // The rarer ones sort last.
  }

  static constexpr std::size_t kMaxLeaves = 1'000'000;

  std::string_view bytes_;
  ThriftCompact in_;
  ParquetFooter& footer_;
  std::vector<ChunkShapes>& shapes_ = shapes_by_leaf;
};

}  // namespace

[[gnu::flatten]] std::optional<ParquetFooter> WalkParquetFooter(std::string_view bytes) {
  ParquetFooter footer;
  footer.leaves.reserve(kUsualLeaves);
  if (!FooterWalker(bytes, footer).Walk()) return std::nullopt;
  return footer;
}

int ParquetSchemaDepth(std::string_view footer) {
  ThriftCompact in(footer);
  std::vector<std::int64_t> children_left;
  std::size_t deepest = 0;
  const auto element = [&](std::uint64_t, Wire) {
    if (!children_left.empty()) --children_left.back();
    in.ForEachField([&](int id, Wire wire) {
      if (id == 5 && wire == Wire::kI32) children_left.push_back(in.Zigzag());
      return id == 5 && wire == Wire::kI32;
    });
    deepest = std::max(deepest, children_left.size());
    while (!children_left.empty() && children_left.back() <= 0) children_left.pop_back();
  };
  in.ForEachField([&](int id, Wire wire) {
    if (id == 2 && wire == Wire::kList) in.ForEachElement(element);
    return id == 2 && wire == Wire::kList;
  });
  return static_cast<int>(deepest);
}

}  // namespace hivemend
