#include "engines/hive_cell.h"

#include <algorithm>
#include <bit>

#include "base/byte_cursor.h"
#include "base/unicode.h"
#include "engines/cast.h"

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
  return FitText(bytes, type);
}

Value Decode(ByteCursor& cursor, const Type& type, bool top_level) {
  switch (type.kind) {
    case Kind::kBoolean: {
      const std::uint8_t byte = cursor.Byte();
      if (byte > 1) cursor.MarkFailed();  // Hive then repeats whatever it read last.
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

std::optional<std::size_t> FixedSize(Kind kind) {
  switch (kind) {
    case Kind::kBoolean:
    case Kind::kTinyint: return 1;
    case Kind::kSmallint: return 2;
    case Kind::kFloat: return 4;
    case Kind::kDouble: return 8;
    default: return std::nullopt;
  }
}

Result<Value> OrdinaryDay(std::int64_t days) {
  if (days < -kLastDay || days > kLastDay) return Unsupported("a day outside the years 1 to 9999");
  return Value{Date{days}};
}

/// Trino and Presto take a number's length from its cell, and only the sign from its first byte.
Result<Value> WholeCellAsVarint(std::string_view bytes, const Type& type) {
  const std::int64_t head = ByteCursor(bytes).BigEndian<std::int8_t>();
  std::uint64_t bits = 0;
  for (const char byte : bytes.substr(1)) bits = bits << 8 | static_cast<std::uint8_t>(byte);
  const bool negative = head < -120 || (head >= -112 && head < 0);
  const std::int64_t number = bytes.size() == 1 ? head : static_cast<std::int64_t>(negative ? ~bits : bits);
  if (type.kind == Kind::kBigint) return Value{number};
  if (!std::in_range<std::int32_t>(number)) return Invalid("a cell overflows {}", ToString(type));
  return type.kind == Kind::kDate ? OrdinaryDay(number) : Value{number};
}

}  // namespace

bool CellFits(std::string_view bytes, const Type& type) {
  ByteCursor cursor(bytes);
  if (!bytes.empty()) Decode(cursor, type, true);
  return cursor.ok() && cursor.AtEnd();
}

Result<Value> DecodeHiveCell(std::string_view bytes, const Type& type, const TextDialect& dialect) {
  if (bytes.empty()) return Value();
  if (type.IsText() && bytes != "\xBF") {
    const bool too_long =
        type.precision > 0 && FirstCharacters(bytes, static_cast<std::size_t>(type.precision)) != bytes;
    if (too_long && !dialect.cuts_binary_cells)
      return Unsupported("it cuts only some of the values that exceed {}", ToString(type));
    return FitText(bytes, type);
  }
  ByteCursor cursor(bytes);
  const bool is_varint = type.kind == Kind::kInt || type.kind == Kind::kBigint;
  Value value = Decode(cursor, is_varint ? Type::Of(Kind::kBigint) : type, true);
  const bool fits = CellFits(bytes, type);
  if (dialect.own_rcfile_reader && FixedSize(type.kind).value_or(bytes.size()) != bytes.size()) {
    return Invalid("a cell has the wrong size for {}", ToString(type));
  }
  if (dialect.own_rcfile_reader && (is_varint || type.kind == Kind::kDate)) return WholeCellAsVarint(bytes, type);
  const auto* time = value.If<Timestamp>();
  // Hive takes the bytes that the type needs, and ignores the rest.
  const bool predictable = fits || (!dialect.own_rcfile_reader && cursor.ok() &&
                                    (FixedSize(type.kind) || type.IsInteger() || type.kind == Kind::kDate));
  if (!predictable) return Unsupported("its binary cells were not written as {}", ToString(type));
  if (time != nullptr && time->seconds < 0 && dialect.own_rcfile_reader)
    return Unsupported("it may fail on a time before 1970");
  if (type.kind == Kind::kInt)
    return Value{std::int64_t{static_cast<std::int32_t>(std::get<std::int64_t>(value.data))}};
  return value.If<Date>() != nullptr ? OrdinaryDay(value.If<Date>()->days) : value;
}

}  // namespace hivemend
