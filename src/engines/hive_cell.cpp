#include "engines/hive_cell.h"

#include <algorithm>
#include <utility>

#include "base/byte_cursor.h"
#include "base/unicode.h"
#include "engines/text_cut.h"

namespace hivemend {
namespace {

// Each of these passes over one value, and fails the cursor on bytes that Hive would not have written for its type.

void SkipValue(ByteCursor& cursor, const Type& type, bool top_level);

/// Seconds in 31 bits under a flag, then the nanoseconds, then any higher bits of the seconds.
void SkipTimestamp(ByteCursor& cursor) {
  if (cursor.BigEndian<std::uint32_t>() >> 31 == 0) return;
  if (cursor.HadoopVarint() < 0) cursor.HadoopVarint();
}

void SkipDecimal(ByteCursor& cursor) {
  const std::int64_t scale = cursor.HadoopVarint();
  const std::string_view bytes = cursor.Take(static_cast<std::uint64_t>(cursor.HadoopVarint()));
  if (!Decimal::FromBytes(bytes, static_cast<int>(std::clamp<std::int64_t>(scale, -1, 99)))) cursor.MarkFailed();
}

/// Structs put a byte of presence bits before every eight fields; arrays and maps put them all first.
void SkipParts(ByteCursor& cursor, const Type& type) {
  const Fields& parts = type.children;
  if (type.kind == Kind::kStruct) {
    std::uint8_t bits = 0;
    for (std::size_t i = 0; i < parts.size(); ++i) {
      if (i % 8 == 0) bits = cursor.Byte();
      if (((bits >> (i % 8)) & 1) != 0) SkipValue(cursor, parts[i].type, false);
    }
    return;
  }
  const std::size_t count = static_cast<std::uint32_t>(cursor.HadoopVarint()) * parts.size();
  const std::string_view bits = cursor.Take((count + 7) / 8);
  for (std::size_t i = 0; i < count && cursor.ok(); ++i) {
    if (((bits[i / 8] >> (i % 8)) & 1) != 0) SkipValue(cursor, parts[i % parts.size()].type, false);
  }
}

void SkipBytes(ByteCursor& cursor, const Type& type, bool top_level) {
  const std::string_view bytes =
      cursor.Take(top_level ? cursor.Rest().size() : static_cast<std::uint64_t>(cursor.HadoopVarint()));
  const bool is_empty_text = top_level && bytes == "\xBF";  // No bytes at all would mean NULL.
  if (is_empty_text || type.kind == Kind::kBinary) return;
  if (!IsUtf8(bytes) || std::ranges::any_of(bytes, [](char c) { return c >= 0 && c < '\t'; })) cursor.MarkFailed();
  // A whole cell that is too long can be compared with what is read from it; a part cannot.
  if (!top_level && type.precision > 0 && std::cmp_greater(CountLeadBytes(bytes), type.precision)) cursor.MarkFailed();
}

void SkipValue(ByteCursor& cursor, const Type& type, bool top_level) {
  switch (type.kind) {
    case Kind::kBoolean:
      if (cursor.Byte() > 1) cursor.MarkFailed();
      break;
    case Kind::kTinyint: cursor.Take(1); break;
    case Kind::kSmallint: cursor.Take(2); break;
    case Kind::kFloat: cursor.Take(4); break;
    case Kind::kDouble: cursor.Take(8); break;
    case Kind::kInt:
      if (!std::in_range<std::int32_t>(cursor.HadoopVarint())) cursor.MarkFailed();
      break;
    case Kind::kBigint:
    case Kind::kDate: cursor.HadoopVarint(); break;
    case Kind::kDecimal: return SkipDecimal(cursor);
    case Kind::kTimestamp: return SkipTimestamp(cursor);
    case Kind::kString:
    case Kind::kVarchar:
    case Kind::kChar:
    case Kind::kBinary: return SkipBytes(cursor, type, top_level);
    case Kind::kArray:
    case Kind::kMap:
    case Kind::kStruct: {
      if (top_level) return SkipParts(cursor, type);
      ByteCursor inner(cursor.Take(cursor.BigEndian<std::uint32_t>()));
      SkipParts(inner, type);
      if (!inner.ok() || !inner.AtEnd()) cursor.MarkFailed();
      break;
    }
    default: cursor.MarkFailed();
  }
}

}  // namespace

bool CellFits(std::string_view bytes, const Type& type) {
  ByteCursor cursor(bytes);
  if (!bytes.empty()) SkipValue(cursor, type, true);
  return cursor.ok() && cursor.AtEnd();
}

}  // namespace hivemend
