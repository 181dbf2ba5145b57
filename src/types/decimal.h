#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace hivemend {

using Int128 = __int128;

/// An exact number of up to 38 digits: `unscaled` × 10^-`scale`.
struct Decimal {
  static constexpr int kMaxDigits = 38;

  Int128 unscaled = 0;
  int scale = 0;

  /// Reads what Java's BigDecimal reads, exponents included. Fraction digits past the 38th are rounded away.
  static std::optional<Decimal> Parse(std::string_view text);
  /// From a big-endian two's complement integer, as Parquet, Avro and RCFile store it.
  static std::optional<Decimal> FromBytes(std::string_view bytes, int scale);

  /// Rounded half up to that scale, if it then fits the precision.
  std::optional<Decimal> Fit(int precision, int new_scale) const;
  /// Without trailing zeros in the fraction.
  Decimal Trimmed() const;
  /// The part before the point.
  Int128 Whole() const;
  double ToDouble() const;
  std::string ToString() const;
  std::strong_ordering Compare(const Decimal& other) const;
};

}  // namespace hivemend
