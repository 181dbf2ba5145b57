#include "types/decimal.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"

namespace hivemend {
namespace {

Int128 PowerOfTen(int exponent) {
  Int128 power = 1;
  for (int i = 0; i < std::min(exponent, Decimal::kMaxDigits); ++i) power *= 10;
  return power;
}

bool HasAtMost(Int128 number, int digits) { return number < PowerOfTen(digits) && number > -PowerOfTen(digits); }

}  // namespace

std::optional<Decimal> Decimal::Parse(std::string_view text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  std::int64_t exponent = 0;
  if (const std::size_t e = text.find_first_of("eE"); e != std::string_view::npos) {
    const std::optional<std::int64_t> given = ParseInteger(text.substr(e + 1));
    if (!given || *given > 9999 || *given < -9999) return std::nullopt;
    exponent = *given;
    text = text.substr(0, e);
  }
  const std::size_t point = std::min(text.find('.'), text.size());
  const std::string_view fraction = text.substr(std::min(point + 1, text.size()));
  std::string digits = std::string(text.substr(0, point)).append(fraction);
  if (!AllDigits(digits)) return std::nullopt;
  digits.erase(0, digits.find_first_not_of('0'));
  std::int64_t scale = std::ssize(fraction) - exponent;
  if (scale < 0 && !digits.empty()) digits.append(static_cast<std::size_t>(-scale), '0');
  scale = std::max<std::int64_t>(scale, 0);

  const auto excess = std::max<std::int64_t>({std::ssize(digits) - kMaxDigits, scale - kMaxDigits, 0});
  if (excess > scale) return std::nullopt;
  const std::int64_t kept = std::ssize(digits) - excess;
  Int128 unscaled = 0;
  for (std::int64_t i = 0; i < kept; ++i) unscaled = unscaled * 10 + (digits[static_cast<std::size_t>(i)] - '0');
  if (excess > 0 && kept >= 0 && digits[static_cast<std::size_t>(kept)] >= '5') ++unscaled;
  return Decimal{negative ? -unscaled : unscaled, static_cast<int>(scale - excess)};
}

std::optional<Decimal> Decimal::FromBytes(std::string_view bytes, int scale) {
  if (scale < 0 || scale > kMaxDigits) return std::nullopt;
  Int128 unscaled = !bytes.empty() && !IsAscii(bytes[0]) ? -1 : 0;
  for (const char byte : bytes) {
    if (__builtin_mul_overflow(unscaled, 256, &unscaled)) return std::nullopt;
    unscaled += static_cast<unsigned char>(byte);
  }
  return Decimal{unscaled, scale};
}

std::optional<Decimal> Decimal::Fit(int precision, int new_scale) const {
  Int128 fitted = unscaled;
  if (new_scale >= scale) {
    if (__builtin_mul_overflow(unscaled, PowerOfTen(new_scale - scale), &fitted)) return std::nullopt;
  } else {
    const Int128 divisor = PowerOfTen(scale - new_scale);
    const Int128 remainder = unscaled % divisor;
    fitted = unscaled / divisor + (remainder >= divisor / 2 ? 1 : 0) - (remainder <= -divisor / 2 ? 1 : 0);
  }
  if (!HasAtMost(fitted, precision)) return std::nullopt;
  return Decimal{fitted, new_scale};
}

Decimal Decimal::Trimmed() const {
  Decimal trimmed = *this;
  for (; trimmed.scale > 0 && trimmed.unscaled % 10 == 0; --trimmed.scale) trimmed.unscaled /= 10;
  return trimmed;
}

Int128 Decimal::Whole() const { return unscaled / PowerOfTen(scale); }

double Decimal::ToDouble() const { return ParseDouble(ToString()).value_or(0); }

std::string Decimal::ToString() const {
  std::string text = fmt::format("{}", unscaled);
  if (scale <= 0) return text;
  const std::size_t sign = unscaled < 0 ? 1 : 0;
  const auto fraction = static_cast<std::size_t>(scale);
  if (text.size() - sign <= fraction) text.insert(sign, fraction + 1 + sign - text.size(), '0');
  return text.insert(text.size() - fraction, ".");
}

std::strong_ordering Decimal::Compare(const Decimal& other) const {
  if (Whole() != other.Whole()) return Whole() <=> other.Whole();
  const auto fraction = [](const Decimal& number) {
    return number.unscaled % PowerOfTen(number.scale) * PowerOfTen(kMaxDigits - number.scale);
  };
  return fraction(*this) <=> fraction(other);
}

}  // namespace hivemend
