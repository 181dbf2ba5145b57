#include "engines/hive_cell.h"

#include <algorithm>
#include <bit>

#include "base/byte_cursor.h"
#include "base/unicode.h"
#include "engines/cast.h"
#include "engines/text_cut.h"

namespace hivemend {
namespace {

Value Decode(ByteCursor& cursor, const Type& type, bool top_level);

/// Seconds in 31 bits under a flag, then the digits of the nanoseconds in reverse, then any higher bits.
Value DecodeTimestamp(ByteCursor& cursor) {
  const auto head = cursor.BigEndian<std::uint32_t>();
  Timestamp time{head & 0x7FFF'FFFFU, 0};
  if (head >> 31 == 0) return {time};
  const std::int64_t coded = cursor.HadoopVarint();
  std::int64_t reversed = coded < 0 ? ~coded : coded;
  for (int digit = 0; digit < 9; ++digit, reversed /= 10) time.nanos = time.nanos * 10 + reversed % 10;
  if (coded < 0) time.seconds |= static_cast<std::int64_t>(static_cast<std::uint64_t>(cursor.HadoopVarint()) << 31);
  return {time};
}

Value DecodeDecimal(ByteCursor& cursor, const Type& type) {
  const std::int64_t scale = cursor.HadoopVarint();
  const std::string_view bytes = cursor.Take(static_cast<std::uint64_t>(cursor.HadoopVarint()));
  const std::optional<Decimal> number =
      Decimal::FromBytes(bytes, static_cast<int>(std::clamp<std::int64_t>(scale, -1, 99)));
  if (!number) cursor.MarkFailed();
  return number ? FitDecimal(*number, type) : Value();
}

/// Structs put a byte of presence bits before every eight fields; arrays and maps put them all first.
Value DecodeNested(ByteCursor& cursor, const Type& type) {
  Values parts;
  const auto is_set = [](std::string_view bits, std::size_t i) { return ((bits[i / 8] >> (i % 8)) & 1) != 0; };
  if (type.kind == Kind::kStruct) {
    std::string bits;
    for (const Field& field : type.children) {
      if (parts.size() % 8 == 0) bits += static_cast<char>(cursor.Byte());
      parts.push_back(is_set(bits, parts.size()) ? Decode(cursor, field.type, false) : Value());
    }
    return {std::move(parts)};
  }
  const std::size_t count = static_cast<std::uint32_t>(cursor.HadoopVarint()) * type.children.size();
  const std::string_view bits = cursor.Take((count + 7) / 8);
  for (std::size_t i = 0; i < count && cursor.ok(); ++i) {
    parts.push_back(is_set(bits, i) ? Decode(cursor, type.children[i % type.children.size()].type, false) : Value());
  }
  return {std::move(parts)};
}

Value DecodeBytes(ByteCursor& cursor, const Type& type, bool top_level) {
  const std::string_view bytes =
      cursor.Take(top_level ? cursor.Rest().size() : static_cast<std::uint64_t>(cursor.HadoopVarint()));
  if (top_level && bytes == "\xBF") return {std::string()};  // No bytes at all would mean NULL.
  if (type.kind == Kind::kBinary) return {std::string(bytes)};
  if (!IsUtf8(bytes) || std::ranges::any_of(bytes, [](char c) { return c >= 0 && c < '\t'; })) cursor.MarkFailed();
  const bool is_cut = type.precision > 0 && std::cmp_greater(CountLeadBytes(bytes), type.precision);
  if (is_cut && !top_level)
    cursor.MarkFailed();  // A whole cell can be compared with what is read from it; a part cannot.
  return FitText(bytes, type);
}

Value Decode(ByteCursor& cursor, const Type& type, bool top_level) {
  switch (type.kind) {
    case Kind::kBoolean: {
      const std::uint8_t byte = cursor.Byte();
      if (byte > 1) cursor.MarkFailed();
      return {byte == 1};
    }
    case Kind::kTinyint: return {std::int64_t{static_cast<std::int8_t>(cursor.Byte())}};
    case Kind::kSmallint: return {std::int64_t{cursor.BigEndian<std::int16_t>()}};
    case Kind::kInt: {
      const std::int64_t number = cursor.HadoopVarint();
      if (!std::in_range<std::int32_t>(number)) cursor.MarkFailed();
      return {number};
    }
    case Kind::kBigint: return {cursor.HadoopVarint()};
    case Kind::kFloat: return {std::bit_cast<float>(cursor.BigEndian<std::uint32_t>())};
    case Kind::kDouble: return {std::bit_cast<double>(cursor.BigEndian<std::uint64_t>())};
    case Kind::kDecimal: return DecodeDecimal(cursor, type);
    case Kind::kDate: return {Date{cursor.HadoopVarint()}};
    case Kind::kTimestamp: return DecodeTimestamp(cursor);
    case Kind::kString:
    case Kind::kVarchar:
    case Kind::kChar:
    case Kind::kBinary: return DecodeBytes(cursor, type, top_level);
    case Kind::kArray:
    case Kind::kMap:
    case Kind::kStruct: {
      if (top_level) return DecodeNested(cursor, type);
      ByteCursor inner(cursor.Take(cursor.BigEndian<std::uint32_t>()));
      Value value = DecodeNested(inner, type);
      if (!inner.ok() || !inner.AtEnd()) cursor.MarkFailed();
      return value;
    }
    default: cursor.MarkFailed(); return {};
  }
}

}  // namespace

bool CellFits(std::string_view bytes, const Type& type) {
  ByteCursor cursor(bytes);
  if (!bytes.empty()) Decode(cursor, type, true);
  return cursor.ok() && cursor.AtEnd();
}

}  // namespace hivemend
