#include "formats/parquet/footer_walk.h"

#include <algorithm>
#include <array>
#include <string>

#include "formats/parquet/thrift_compact.h"

namespace hivemend {
namespace {

using Wire = ThriftCompact::Wire;

constexpr std::size_t kUsualLeaves = 60;
constexpr std::size_t kMaxRepeats = 20'000;

using Repeats = std::vector<std::pair<Wire, std::string>>;
thread_local Repeats last_repeats;

// The numbers below are field ids of the Parquet format's structs.
class FooterWalker {
 public:
  FooterWalker(std::string_view bytes, ParquetFooter& footer) : bytes_(bytes), in_(bytes), footer_(footer) {}

  bool Walk() {
    int seen = 0;
    in_.ForEachField([&](int id, Wire wire) {
      if (id <= 4 && id == seen + 1) ++seen;
      if (id == 2 && wire == Wire::kList) {
        SkipRepeated(wire);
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

  /// A table's files mostly repeat its schema and each column's path and encodings, and comparing is cheaper than
  /// walking. A value marks its own end, so equal bytes are the same value.
  void SkipRepeated(Wire wire) {
    if (next_repeat_ == repeats_.size() && next_repeat_ < kMaxRepeats) repeats_.emplace_back();
    if (next_repeat_ == repeats_.size()) return in_.Skip(wire);
    auto& [last_wire, last] = repeats_[next_repeat_++];
    const std::string_view rest = in_.Rest();
    if (wire == last_wire && rest.starts_with(last)) {
      in_.Take(last.size());
      return;
    }
    in_.Skip(wire);
    last_wire = in_.ok() ? wire : Wire::kStop;
    last = rest.substr(0, in_.ok() ? rest.size() - in_.Rest().size() : 0);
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
    next_repeat_ = std::min<std::size_t>(next_repeat_, 1);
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
    ParquetFooter::Leaf& leaf = footer_.leaves[index];
    std::int64_t values = -1;
    std::int64_t nulls = -2;
    in_.ForEachField([&](int id, Wire wire) {
      if (id != 3 || wire != Wire::kStruct) return false;
      std::uint64_t first_page = 0;
      in_.ForEachField([&](int detail, Wire detail_wire) {
        if (detail == 4 && detail_wire == Wire::kI32) {
          SeeCodec(in_.Zigzag());
        } else if (detail == 5 && detail_wire == Wire::kI64) {
          values = in_.Zigzag();
        } else if (detail == 9 && detail_wire == Wire::kI64) {
          first_page = static_cast<std::uint64_t>(in_.Zigzag());
        } else if (detail == 12 && detail_wire == Wire::kStruct) {
          nulls = Statistics(leaf);
        } else if (detail_wire == Wire::kList) {
          SkipRepeated(detail_wire);
        } else {
          return false;
        }
        return true;
      });
      footer_.data_end = std::max(footer_.data_end, first_page);
      return true;
    });
    leaf.has_values = leaf.has_values || (values != nulls && values != 0);
  }

  /// Returns the count of NULLs.
  std::int64_t Statistics(ParquetFooter::Leaf& leaf) {
    std::int64_t nulls = -2;
    in_.ForEachField([&](int id, Wire wire) {
      if (id == 3 && wire == Wire::kI64) {
        nulls = in_.Zigzag();
      } else if ((id == 2 || id == 6) && wire == Wire::kBinary) {
        ByteCursor minimum(in_.Binary());
        if (minimum.Rest().size() == 8) leaf.least = std::min(leaf.least, minimum.LittleEndian<std::int64_t>());
        if (minimum.Rest().size() == 4)
          leaf.least = std::min<std::int64_t>(leaf.least, minimum.LittleEndian<std::int32_t>());
      } else {
        return false;
      }
      return true;
    });
    return nulls;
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
  Repeats& repeats_ = last_repeats;
  std::size_t next_repeat_ = 0;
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
