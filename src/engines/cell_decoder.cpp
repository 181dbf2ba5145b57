#include "engines/cell_decoder.h"

#include <algorithm>
#include <bit>
#include <set>

#include "engines/cast.h"
#include "engines/cell_buffer.h"
#include "engines/cell_decimal.h"
#include "engines/text_cut.h"

namespace hivemend {
namespace {

using RcReader = TextDialect::RcReader;

constexpr std::int64_t kFirstDayOfYear1 = -719'162;

/// Where a value lies in the buffer, and which of Hive's reused objects receives it.
struct Extent {
  std::int64_t start = 0;
  std::int64_t size = 0;
  std::string slot;

  std::int64_t end() const { return start + size; }
};

std::optional<std::int64_t> FixedSize(Kind kind) {
  switch (kind) {
    case Kind::kBoolean:
    case Kind::kTinyint: return 1;
    case Kind::kSmallint: return 2;
    case Kind::kFloat: return 4;
    case Kind::kDouble: return 8;
    default: return std::nullopt;
  }
}

/// The digits are stored in reverse. Too many of them overflow as a Java int does.
std::int32_t DecodeNanos(std::int32_t coded) {
  std::uint32_t nanos = 0;
  int digits = 0;
  for (auto left = static_cast<std::uint32_t>(coded < 0 ? ~coded : coded); left > 0 || digits < 9; left /= 10, ++digits)
    nanos = nanos * 10 + left % 10;
  return static_cast<std::int32_t>(nanos);
}

class CellDecoder {
 public:
  CellDecoder(const Value& cell, const CellContext& context)
      : cell_(cell), context_(context), reader_(context.dialect.rc_reader), buffer_(cell, reader_) {}

  Result<Value> Run(std::string_view bytes, const Type& type) && {
    const std::int64_t size = std::ssize(bytes);
    // No bytes at all would mean NULL.
    if (bytes == "\xBF" && (IsHive() ? type.kind == Kind::kString : type.IsText())) return Value{std::string()};
    if (!IsHive() && FixedSize(type.kind).value_or(size) != size)
      return Invalid("a cell has the wrong size for {}", ToString(type));
    Value value = Decode(type, {buffer_.cell_start(), size, context_.column});
    if (const std::optional<Error> error = buffer_.fault() ? buffer_.fault() : doubt_)
      return Within("read as " + ToString(type), *error);
    const bool printed = type.kind == Kind::kDecimal && context_.dialect.prints_unset_decimal && !context_.is_converted;
    return printed && value.IsNull() ? Value{std::string(4, '\0')} : value;
  }

 private:
  bool IsHive() const { return reader_ < RcReader::kTrino; }
  bool IsFresh() const { return context_.memory != nullptr && context_.memory->past == ReaderMemory::Past::kNothing; }

  const Value* Recall(const std::string& slot) const {
    if (context_.memory == nullptr) return nullptr;
    const auto found = context_.memory->slots.find(slot);
    return found == context_.memory->slots.end() ? nullptr : &found->second;
  }

  void Remember(const std::string& slot, const Value& value) const {
    if (context_.memory != nullptr) context_.memory->slots[slot] = value;
  }

  /// Decoding goes on past a value that is not known, since a later one may be sure to fail.
  Value Doubt(std::string why) {
    if (!doubt_) doubt_ = Error{ErrorKind::kUnsupported, std::move(why)};
    return {};
  }

  std::int32_t Narrowed(std::int64_t number) {
    if (!IsHive() && !std::in_range<std::int32_t>(number)) buffer_.Fail(Invalid("a number overflows int"));
    return static_cast<std::int32_t>(number);
  }

  /// Trino and Presto take a number's size from its cell, and only the sign from its first byte.
  std::int64_t Number(const Extent& extent) {
    return IsHive() ? buffer_.Varint(extent.start) : buffer_.Varint(extent.start, extent.size);
  }

  std::int64_t SizeWithin(const Type& type, std::int64_t at) {
    if (const std::optional<std::int64_t> fixed = FixedSize(type.kind)) return *fixed;
    if (type.kind == Kind::kTimestamp) {
      if (buffer_.Byte(at) >= 0) return 4;
      const std::int64_t size = 4 + buffer_.VarintSize(at + 4);
      return size + (buffer_.IsNegativeVarint(at + 4) ? buffer_.VarintSize(at + size) : 0);
    }
    const std::int64_t first = buffer_.VarintSize(at);
    if (type.kind != Kind::kDecimal) return first;
    return first + buffer_.VarintSize(at + first) + Narrowed(buffer_.Varint(at + first));
  }

  /// Within a nested value, each part says its own size.
  Extent NextPart(const Type& type, std::int64_t& at, std::string slot) {
    Extent part{.start = at, .slot = std::move(slot)};
    if (type.IsNested()) {
      part.start += 4;
      part.size = static_cast<std::int32_t>(buffer_.BigEndian(at, 4));
    } else if (type.IsText() || type.kind == Kind::kBinary) {
      part.start += buffer_.VarintSize(at);
      part.size = Narrowed(buffer_.Varint(at));
    } else {
      part.size = SizeWithin(type, at);
    }
    at = part.end();
    return part;
  }

  Value Decode(const Type& type, const Extent& extent) {
    if (IsHive() && type.IsNested() && extent.size <= 0) buffer_.Fail(Invalid("a nested value has no bytes"));
    if (buffer_.fault()) return {};
    const std::int64_t at = extent.start;
    switch (type.kind) {
      case Kind::kBoolean: return Boolean(extent);
      case Kind::kTinyint: return {std::int64_t{buffer_.Byte(at)}};
      case Kind::kSmallint: return {std::int64_t{static_cast<std::int16_t>(buffer_.BigEndian(at, 2))}};
      case Kind::kInt: return {std::int64_t{Narrowed(Number(extent))}};
      case Kind::kBigint: return {Number(extent)};
      case Kind::kFloat: return {std::bit_cast<float>(static_cast<std::uint32_t>(buffer_.BigEndian(at, 4)))};
      case Kind::kDouble: return {std::bit_cast<double>(buffer_.BigEndian(at, 8))};
      case Kind::kDecimal: return Fraction(type, extent);
      case Kind::kDate: return Day(Narrowed(Number(extent)));
      case Kind::kTimestamp: return Time(at);
      case Kind::kBinary: return {buffer_.Bytes(at, extent.size)};
      case Kind::kString:
      case Kind::kVarchar:
      case Kind::kChar: return Text(type, extent);
      case Kind::kStruct: return Struct(type, extent);
      case Kind::kArray:
      case Kind::kMap: return Collection(type, extent);
      default: buffer_.Fail(Unsupported("that type is not modelled in binary cells")); return {};
    }
  }

  /// Hive leaves the last value standing for a byte that is neither 0 nor 1.
  Value Boolean(const Extent& extent) {
    const std::int8_t byte = buffer_.Byte(extent.start);
    if (!IsHive()) return {byte != 0};
    if (byte == 0 || byte == 1) {
      Remember(extent.slot, {byte == 1});
      return {byte == 1};
    }
    if (const Value* last = Recall(extent.slot)) return *last;
    return IsFresh() ? Value{false} : Doubt("it repeats whatever boolean it read last");
  }

  Value Fraction(const Type& type, const Extent& extent) {
    std::int64_t at = extent.start;
    const std::int32_t scale = Narrowed(buffer_.Varint(at));
    at += buffer_.VarintSize(at);
    const std::int32_t size = Narrowed(buffer_.Varint(at));
    at += buffer_.VarintSize(at);
    const bool checks_bounds = reader_ == RcReader::kHive2 || reader_ == RcReader::kHive4;
    if (checks_bounds && (size <= 0 || buffer_.IsSurelyBeyond(at + size))) return {};
    if (!IsHive() && size == 0) return buffer_.Byte(at) < 0 ? Rescaled("\xFF", scale, type) : Rescaled("", scale, type);
    // Hive 1 drops its object with a number that does not fit, and trips over that at the next.
    if (reader_ == RcReader::kHive1 && Recall(extent.slot) != nullptr)
      buffer_.Fail(Invalid("it fails on the decimal after one that does not fit"));
    Value number = Rescaled(buffer_.Bytes(at, size), scale, type);
    if (reader_ == RcReader::kHive1 && number.IsNull() && !doubt_ && context_.memory != nullptr) {
      Remember(extent.slot, number);
      context_.memory->breaks_next_file = true;
    }
    return number;
  }

  Value Rescaled(std::string_view bytes, std::int32_t scale, const Type& type) {
    Result<Value> number = DecimalOfCell(bytes, scale, type, reader_);
    if (number) return *std::move(number);
    if (number.error().kind == ErrorKind::kUnsupported) return Doubt(number.error().message);
    buffer_.Fail(std::unexpected(number.error()));
    return {};
  }

  Value Day(std::int64_t days) {
    const bool spelt_as_iso = days > kLastDay ? context_.dialect.spells_far_days : days >= kFirstDayOfYear1;
    return spelt_as_iso || !IsHive() ? Value{Date{days}} : Doubt("a day outside the years 1 to 9999");
  }

  /// Seconds in 31 bits under a flag, then the nanoseconds, then any higher bits of the seconds.
  Value Time(std::int64_t at) {
    const std::uint64_t head = buffer_.BigEndian(at, 4);
    Timestamp time{static_cast<std::int64_t>(head & 0x7FFF'FFFFU), 0};
    if (head >> 31 == 0) return {time};
    time.nanos = DecodeNanos(static_cast<std::int32_t>(buffer_.Varint(at + 4)));
    // Trino takes their logarithm. Hive writes such a zero for a whole second before 1970 or after 2038.
    if (time.nanos == 0 && reader_ == RcReader::kTrino) buffer_.Fail(Invalid("it fails on nanoseconds stored as 0"));
    if (buffer_.IsNegativeVarint(at + 4)) {
      const auto high = static_cast<std::uint64_t>(buffer_.Varint(at + 4 + buffer_.VarintSize(at + 4)));
      time.seconds |= static_cast<std::int64_t>(high << 31);
    }
    if (time.nanos < 0 || time.nanos >= kNanosPerSecond) {
      if (reader_ != RcReader::kPresto) buffer_.Fail(Invalid("a time has over a second of nanoseconds"));
      return Doubt("a time has over a second of nanoseconds");
    }
    if (time.Day().days > kLastDay) return Doubt("a time past the year 9999");
    return {time};
  }

  Value Text(const Type& type, const Extent& extent) {
    const std::string bytes = buffer_.Bytes(extent.start, extent.size);
    if (buffer_.fault()) return {};
    if (HasEncodedSurrogate(bytes)) return Doubt("its bytes are shown in more than one way");
    if (type.precision == 0) return {bytes};
    if (!IsHive()) return CutAsTrino(bytes, type, extent);
    // Stray bytes count as characters only once Java has decoded them, which it does unless the length seems right.
    const bool is_varchar = type.kind == Kind::kVarchar;
    const bool too_long = std::cmp_greater(CountLeadBytes(AsJavaString(bytes)), type.precision);
    const bool stays_whole =
        is_varchar ? reader_ != RcReader::kHive1 && std::cmp_less_equal(CountLeadBytes(bytes), type.precision)
                   : reader_ == RcReader::kHive4 && std::cmp_equal(CountLeadBytes(bytes), type.precision);
    Value cut = stays_whole ? Value{bytes} : FitText(AsJavaString(bytes), type);
    if (reader_ != RcReader::kHive4) return cut;
    // Hive 4 measures only the first value. It then cuts no varchar, and no char if that one was exactly full.
    if (const Value* first = Recall(extent.slot)) {
      const std::string text = ToString(*first);
      const std::size_t length = CountLeadBytes(text.substr(0, text.find_last_not_of(' ') + 1));
      if (is_varchar || std::cmp_equal(length, type.precision)) return {bytes};
    } else {
      Remember(extent.slot, {bytes});
    }
    return too_long && !IsFresh() ? Doubt("it cuts only some of the values that are too long") : cut;
  }

  Value CutAsTrino(const std::string& bytes, const Type& type, const Extent& extent) {
    const auto* buffered = cell_.If<BufferedBytes>();
    if (buffered != nullptr)
      return CutWithinBuffer({buffered->buffer, static_cast<std::size_t>(extent.start), bytes.size()}, type);
    return OverrunsWhenCut(bytes, type) ? Doubt("it reads past the end of a short value") : FitText(bytes, type);
  }

  /// A byte of presence bits comes before every eight fields. Hive looks for the struct's end only at such a byte.
  Value Struct(const Type& type, const Extent& extent) {
    Values fields(type.children.size());
    std::int64_t at = extent.start;
    std::int8_t bits = 0;
    for (std::size_t i = 0; i < fields.size(); ++i) {
      if (at >= extent.end() && (!IsHive() || i % 8 == 0)) break;
      if (i % 8 == 0) bits = buffer_.Byte(at++);
      if (((bits >> (i % 8)) & 1) == 0) continue;
      const Type& field = type.children[i].type;
      fields[i] = Decode(field, NextPart(field, at, fmt::format("{}/{}", extent.slot, i)));
    }
    return {std::move(fields)};
  }

  /// A count, all the presence bits, and then the elements, or the keys and values in turn.
  Value Collection(const Type& type, const Extent& extent) {
    const std::int64_t count = Narrowed(buffer_.Varint(extent.start));
    if (count < 0 && IsHive()) buffer_.Fail(Invalid("a collection has a negative size"));
    const std::int64_t width = std::ssize(type.children);
    const std::int64_t bits_at = extent.start + buffer_.VarintSize(extent.start);
    const std::string bits = buffer_.Bytes(bits_at, count > 0 ? (count * width + 7) / 8 : 0);
    std::int64_t at = bits_at + std::ssize(bits);
    const std::int64_t room = RoomFor(count, extent.slot);
    Values parts;
    std::set<std::string> keys;
    bool dropped = false;
    for (std::size_t i = 0; std::cmp_less(i, count * width) && !buffer_.fault(); ++i) {
      const Type& part = type.children[i % type.children.size()].type;
      const bool is_key = type.kind == Kind::kMap && i % 2 == 0;
      Value value;
      if (((bits[i / 8] >> (i % 8)) & 1) != 0) {
        const Extent place = NextPart(part, at, fmt::format("{}/{}/{}", extent.slot, room, i));
        if (is_key || !dropped) value = Decode(part, place);
      }
      if (is_key) dropped = IsDroppedKey(value, keys);
      if (!dropped) parts.push_back(std::move(value));
    }
    return {std::move(parts)};
  }

  /// Hive makes new objects for the elements whenever a collection is the largest yet.
  std::int64_t RoomFor(std::int64_t count, const std::string& slot) const {
    const Value* before = Recall(slot);
    const std::int64_t room = std::max(count, before != nullptr ? std::get<std::int64_t>(before->data) : 0);
    Remember(slot, {room});
    return room;
  }

  bool IsDroppedKey(const Value& key, std::set<std::string>& earlier) {
    if (key.IsNull()) return true;
    const bool repeated = !earlier.insert(ToString(key)).second;
    if (repeated && !IsHive()) Doubt("a map repeats a key");
    return repeated;
  }

  const Value& cell_;
  const CellContext& context_;
  RcReader reader_;
  CellBuffer buffer_;
  std::optional<Error> doubt_;
};

}  // namespace

Result<Value> DecodeCell(const Value& cell, const Type& type, const CellContext& context) {
  const std::string_view bytes = BytesOf(cell).value_or("");
  return bytes.empty() ? Value() : CellDecoder(cell, context).Run(bytes, type);
}

}  // namespace hivemend
