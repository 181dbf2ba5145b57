#pragma once

#include <cstdint>
#include <initializer_list>
#include <map>
#include <string_view>
#include <unordered_map>

#include "types/type.h"

namespace hivemend {

/// What a reader does with a stored type that is declared as another. Each is its letter in a ConversionGrid.
enum class Conversion : char {
  kKeep = 'k',         ///< The value as it is, even if it exceeds the declared size.
  kCast = '=',         ///< Converted. What does not fit or parse becomes NULL. Variations follow.
  kWrap = 'w',         ///< An integer overflows as in Java, and text may have a fraction, which is cut.
  kChecked = '!',      ///< What does not fit fails the query.
  kIfFits = 'f',       ///< What does not fit is not predicted.
  kLenient = 'l',      ///< Text with a time is a date, and text without one a timestamp.
  kUncut = 'u',        ///< Text is not cut to the declared length.
  kMillis = 'm',       ///< A number counts milliseconds, and not seconds.
  kSpelt = 'o',        ///< By way of Java's spelling of the value.
  kExact = 't',        ///< A decimal fails the query if its new scale would round it.
  kIfWider = '>',      ///< Only if every value fits: else the file is refused.
  kIfSameScale = 's',  ///< As kIfWider, and the scale must be equal.

  kIfExact = 'E',  ///< An integer fails the query if a double cannot hold it.
  kByWord = 'y',   ///< Text is true unless it is empty, or says false, off, no or 0.

  // Promotions: casts that a reader chooses by the table's type, even where a partition declares another.
  kPromote = 'p',
  kPromoteByFloat = 'q',  ///< With only a float's precision.
  kPromoteExact = 'i',    ///< A fraction, or a zero as a float, becomes NULL.

  kRaw = 'r',            ///< The stored number or bytes, taken for the declared type without scaling.
  kRawChecked = 'R',     ///< As kRaw, but what does not fit fails the query.
  kSigned = 'n',         ///< An unsigned number's bits, taken for a signed one's and then converted.
  kIfSigned = 'N',       ///< An unsigned number is converted if the signed type of its size holds it, and else NULL.
  kBytes = 'b',          ///< A decimal's bytes taken for text, or text's for a decimal.
  kGarbage = 'g',        ///< Nonsense, which is not predicted.
  kFails = 'x',          ///< On opening the file.
  kFailsOnValue = 'v',   ///< At the first value that is not NULL.
  kLacksEncoding = 'e',  ///< As kFailsOnValue, though the type is rightly stored.
  kUnknown = '?',

  // Not in grids.
  kParse = 'P',       ///< From text.
  kDecodeCell = 'D',  ///< From RCFile's binary cells.
};

/// Whose code converts. They differ in details, such as whether 7.9 is an int.
enum class Caster : std::uint8_t { kHive, kOrc, kTrino };

struct Step {
  Conversion conversion = Conversion::kKeep;
  Type to;
  Caster caster = Caster::kHive;

  bool IsPromotion() const {
    return conversion == Conversion::kPromote || conversion == Conversion::kPromoteByFloat ||
           conversion == Conversion::kPromoteExact;
  }
  bool FailsAtOpen() const { return conversion == Conversion::kFails; }
  bool Fails() const {
    return FailsAtOpen() || conversion == Conversion::kFailsOnValue || conversion == Conversion::kLacksEncoding;
  }
  /// Whether it delivers no value that can be predicted.
  bool IsObstacle() const;
  /// Whether every value of `from` comes through unharmed, or else none does.
  bool IsLossless(const Type& from) const;
};

/// A letter for each pair of stored and declared types.
class ConversionGrid {
 public:
  /// The stored types. Those that end in digits are Parquet's: decimals in INT32, in INT64 and of over 18 digits, and
  /// timestamps in INT64, which follow their type's row unless given; and what only dataframe libraries write.
  static constexpr std::string_view kRows =
      "boolean tinyint smallint int bigint float double decimal string varchar char binary date timestamp "
      "decimal32 decimal64 decimal38 timestamp64 nanos64 unsigned08 unsigned16 unsigned32 unsigned64 null32";
  /// The declared types, in the order of a row's letters. Decimals go by precision: up to 9, 18 and 38.
  static constexpr std::string_view kColumns =
      "boolean tinyint smallint int bigint float double decimal9 decimal18 decimal38 string varchar char binary date "
      "timestamp";

  /// A row's stored types, separated by spaces, and its letters, which spaces may group.
  using Row = std::pair<std::string_view, std::string_view>;

  /// `nested_mismatch` is for an array, map or struct declared as another of the three.
  ConversionGrid(Caster caster, Conversion nested_mismatch, std::initializer_list<Row> rows);
  /// A copy with some rows replaced.
  ConversionGrid With(std::initializer_list<Row> rows) const;

  ConversionGrid WithNestedMismatch(Conversion conversion) const;

  Step StepFor(const Type& from, const Type& to) const;
  /// The letters of one of kRows.
  const std::string& Letters(std::string_view row) const;

 private:
  Conversion Lookup(const Type& from, const Type& to) const;

  Caster caster_;
  Conversion nested_mismatch_;
  std::unordered_map<std::string_view, std::string> rows_;
};

}  // namespace hivemend
