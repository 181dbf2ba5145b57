#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace hivemend {

/// Reads binary fields from untrusted bytes. Running off the end fails the cursor for good and yields zeros, so a
/// parser checks ok() once per record rather than after every field.
class ByteCursor {
 public:
  explicit ByteCursor(std::string_view bytes) : at_(bytes.begin()), end_(bytes.end()) {}

  bool ok() const { return ok_; }
  bool AtEnd() const { return at_ == end_; }
  std::string_view Rest() const { return {at_, end_}; }
  void MarkFailed() {
    ok_ = false;
    at_ = end_;
  }

  std::uint8_t Byte() {
    if (at_ != end_) [[likely]]
      return static_cast<std::uint8_t>(*at_++);
    ok_ = false;
    return 0;
  }

  std::string_view Take(std::uint64_t size) {
    if (size > Rest().size()) [[unlikely]] {
      MarkFailed();
      return {};
    }
    at_ += size;
    return {at_ - size, at_};
  }

  template <typename Number>
  Number LittleEndian() {
    Number number{};
    if (const std::string_view bytes = Take(sizeof number); !bytes.empty()) {
      std::memcpy(&number, bytes.data(), bytes.size());
    }
    return number;
  }

  template <typename Integer>
  Integer BigEndian() {
    return std::byteswap(LittleEndian<Integer>());
  }

  /// Seven bits a byte, as in Protobuf, Thrift and Avro.
  std::uint64_t Varint() {
    std::uint64_t value = Byte();
    if (value < 0x80) [[likely]]
      return value;
    value &= 0x7FU;
    for (int shift = 7; shift < 64; shift += 7) {
      const std::uint8_t byte = Byte();
      value |= std::uint64_t{byte & 0x7FU} << shift;
      if (byte < 0x80) return value;
    }
    MarkFailed();
    return 0;
  }

  static std::int64_t Unzigzag(std::uint64_t value) { return static_cast<std::int64_t>((value >> 1) ^ -(value & 1)); }
  std::int64_t Zigzag() { return Unzigzag(Varint()); }

  /// Hadoop's VLong: the first byte is a small value, or gives the sign and the number of bytes that follow.
  std::int64_t HadoopVarint() {
    const auto first = static_cast<std::int8_t>(Byte());
    if (first >= -112) return first;
    const bool negative = first < -120;
    std::uint64_t value = 0;
    for (int left = negative ? -120 - first : -112 - first; left > 0; --left) value = (value << 8) | Byte();
    return static_cast<std::int64_t>(negative ? ~value : value);
  }

 private:
  const char* at_;
  const char* end_;
  bool ok_ = true;
};

}  // namespace hivemend
