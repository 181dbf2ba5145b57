#include "engines/cell_decimal.h"

#include <algorithm>

#include "engines/cast.h"

namespace hivemend {
namespace {

using RcReader = TextDialect::RcReader;

constexpr int kShortDigits = 18;
constexpr std::size_t kMostBytes = 1024;
constexpr std::int64_t kLargestScale = 100'000;  // Java takes minutes over a power of ten far beyond this.

/// The digits of a two's complement integer of any size, without its sign.
std::string Magnitude(std::string_view bytes, bool negative) {
  std::string reversed;
  const auto multiply_add = [&](int factor, int carry) {
    for (char& digit : reversed) {
      carry += (digit - '0') * factor;
      digit = static_cast<char>('0' + carry % 10);
      carry /= 10;
    }
    for (; carry > 0; carry /= 10) reversed += static_cast<char>('0' + carry % 10);
  };
  for (const char byte : bytes) multiply_add(256, static_cast<std::uint8_t>(negative ? ~byte : byte));
  if (negative) multiply_add(1, 1);
  return {reversed.rbegin(), reversed.rend()};
}

Result<Value> AsHive(std::string_view bytes, std::int64_t scale, const Type& type, RcReader reader) {
  if (bytes.empty()) return reader == RcReader::kHive1 ? Invalid("a decimal has no digits") : Result<Value>();
  const std::optional<Decimal> usual = scale <= Decimal::kMaxDigits && scale >= 0 && bytes.size() < sizeof(Int128)
                                           ? Decimal::FromBytes(bytes, static_cast<int>(scale))
                                           : std::nullopt;
  if (usual) return FitDecimal(*usual, type);
  if (bytes.size() > kMostBytes) return Unsupported("a decimal is too long to model");
  const bool negative = !IsAscii(bytes[0]);
  const std::string digits = Magnitude(bytes, negative);
  if (digits.empty()) return FitDecimal({}, type);
  // Only a number too long for Hive 2's own arithmetic reaches Java's, which takes any scale.
  if (reader != RcReader::kHive1 && digits.size() <= Decimal::kMaxDigits && (scale < 0 || scale > Decimal::kMaxDigits))
    return Invalid("a decimal has a scale of {}", scale);
  if (std::abs(scale) > kLargestScale) return Unsupported("a decimal has a scale of {}", scale);
  const std::int64_t exponent = -std::clamp<std::int64_t>(scale, -Decimal::kMaxDigits, 9999);
  const std::optional<Decimal> number = Decimal::Parse(fmt::format("{}{}e{}", negative ? "-" : "", digits, exponent));
  return number ? FitDecimal(*number, type) : Value();
}

/// Trino and Presto never check the precision.
Result<Value> AsTrino(std::string_view bytes, std::int64_t scale, const Type& type, RcReader reader) {
  const bool is_short = type.precision <= kShortDigits;
  const std::int64_t shift = type.scale - scale;
  const bool rounds = !is_short && reader == RcReader::kTrino;
  if (bytes.size() > (is_short ? sizeof(std::int64_t) : sizeof(Int128)) || (shift < 0 && !rounds) ||
      (is_short && shift > kShortDigits)) {
    return Invalid("a cell does not fit {}", ToString(type));
  }
  const Int128 unscaled = Decimal::FromBytes(bytes, 0).value_or(Decimal()).unscaled;
  if (is_short) {
    auto wrapped = static_cast<std::uint64_t>(unscaled);
    for (std::int64_t i = 0; i < shift; ++i) wrapped *= 10;
    return Value{Decimal{static_cast<std::int64_t>(wrapped), type.scale}};
  }
  const std::optional<Decimal> number =
      std::abs(shift) <= Decimal::kMaxDigits
          ? Decimal{unscaled, static_cast<int>(scale)}.Fit(Decimal::kMaxDigits, type.scale)
          : std::nullopt;
  if (!number) return Unsupported("a cell overflows {} in a way that is not modelled", ToString(type));
  return Value{*number};
}

}  // namespace

Result<Value> DecimalOfCell(std::string_view bytes, std::int64_t scale, const Type& type, RcReader reader) {
  return reader >= RcReader::kTrino ? AsTrino(bytes, scale, type, reader) : AsHive(bytes, scale, type, reader);
}

}  // namespace hivemend
