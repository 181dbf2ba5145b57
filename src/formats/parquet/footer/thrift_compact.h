#pragma once

#include <cstdint>

#include "base/byte_cursor.h"

namespace hivemend {

/// Walks Thrift's compact protocol without building objects. Parquet's own parser costs four times the read itself
/// on a small file, and fifty on a wide one, nearly all for fields that a check does not need.
class ThriftCompact : public ByteCursor {
 public:
  enum Wire : std::uint8_t {
    kStop,
    kTrue,
    kFalse,
    kByte,
    kI16,
    kI32,
    kI64,
    kDouble,
    kBinary,
    kList,
    kSet,
    kMap,
    kStruct
  };

  using ByteCursor::ByteCursor;

  std::string_view Binary() { return Take(Varint()); }

  /// Calls `read(id, wire)` for each field of a struct. It returns false for those that it leaves to be skipped.
  template <typename Read>
  void ForEachField(Read read, int depth = 0) {
    std::uint16_t id = 0;
    for (std::uint8_t header = Byte(); header != kStop; header = Byte()) {
      id = static_cast<std::uint16_t>(header >> 4 == 0 ? Zigzag() : id + (header >> 4));
      const auto wire = static_cast<Wire>(header & 0x0F);
      if (wire != kTrue && wire != kFalse && !read(id, wire)) Skip(wire, depth);
    }
  }

  /// Calls `read(index, wire)` for each element of a list, which it must consume.
  template <typename Read>
  void ForEachElement(Read read) {
    const std::uint8_t header = Byte();
    const std::uint64_t size = header >> 4 == 15 ? Varint() : header >> 4;
    for (std::uint64_t i = 0; i < size && ok(); ++i) read(i, static_cast<Wire>(header & 0x0F));
  }

  [[gnu::always_inline]] void Skip(Wire wire, int depth = 0) {
    if (wire >= kI16 && wire <= kI64) {
      Varint();
    } else if (wire == kBinary) {
      Binary();
    } else if (const std::size_t size = SizeOfNested(Rest(), wire, depth); size > 0) {
      Take(size);
    } else {
      MarkFailed();
    }
  }

 private:
  static constexpr int kMaxDepth = 32;

  /// Zero if it is malformed. It has a cursor of its own so that the caller's can stay in registers.
  [[gnu::noinline, gnu::flatten]] static std::size_t SizeOfNested(std::string_view bytes, Wire wire, int depth) {
    ThriftCompact in(bytes);
    if (wire == kStruct && depth < kMaxDepth) {
      in.ForEachField([](int, Wire) { return false; }, depth + 1);
    } else if ((wire == kList || wire == kSet) && depth < kMaxDepth) {
      in.ForEachElement([&](std::uint64_t, Wire element) { in.Skip(element, depth + 1); });
    } else if (wire == kDouble || (wire >= kTrue && wire <= kByte)) {
      in.Take(wire == kDouble ? 8 : 1);
    }  // Footers hold no maps.
    return in.ok() ? bytes.size() - in.Rest().size() : 0;
  }
};

}  // namespace hivemend
