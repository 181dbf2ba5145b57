#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <utility>

namespace hivemend {

/// What sets a Hive table's file apart from one that Iceberg wrote.
enum class Quirk : std::uint8_t {
  kNoNames,
  kForeignIds,
  kNameTaken,
  kRescaled,
  kOtherType,
  kOtherEncoding,
  kOldLists,
  kNarrower,
  kTimeUnit,
  kInt96,
  kNanoseconds,
  kOldCalendar,
  kPadded,
  // These need no copy.
  kOtherName,
  kInSubdirectory,
  kZeroBytes,
  kOrcTimestamp,
  kOrcNanoseconds,
};

/// What an engine's own `migrate` makes of a table, from best to worst.
enum class StockOutcome : std::uint8_t { kRight, kWrongAnswers, kUnreadable, kRefused };

constexpr std::string_view NameOf(StockOutcome outcome) {
  return std::array{"right", "wrong-answers", "unreadable", "refused"}.at(std::to_underlying(outcome));
}

struct QuirkTraits {
  std::string_view name;   ///< As plans store it.
  std::string_view words;  ///< After "files".
  StockOutcome spark;
  StockOutcome trino;
};

constexpr bool NeedsCopy(Quirk quirk) { return quirk < Quirk::kOtherName; }

constexpr QuirkTraits TraitsOf(Quirk quirk) {
  using enum StockOutcome;
  constexpr std::array<QuirkTraits, 18> kAll{{
      {"no-names", "whose columns have no names", kRefused, kWrongAnswers},
      {"foreign-ids", "with field ids of their own", kWrongAnswers, kWrongAnswers},
      {"name-taken", "in which a column's name means another column", kWrongAnswers, kWrongAnswers},
      {"rescaled-decimal", "with a decimal of another scale", kWrongAnswers, kWrongAnswers},
      {"other-type", "with a type that Iceberg does not promote", kUnreadable, kUnreadable},
      {"other-encoding", "with an encoding that Iceberg does not read", kUnreadable, kRight},
      {"old-lists", "with lists in Parquet's old layout", kUnreadable, kRight},
      {"narrower-type", "with a narrower type, which a chosen engine cannot filter", kRight, kUnreadable},
      {"time-unit", "whose timestamps are not in microseconds", kWrongAnswers, kUnreadable},
      {"int96", "with INT96 timestamps, which a chosen engine cannot read from Iceberg", kRight, kUnreadable},
      {"nanoseconds", "with nanoseconds", kWrongAnswers, kWrongAnswers},
      {"old-calendar", "with days before 1582, which Iceberg would name otherwise", kWrongAnswers, kWrongAnswers},
      {"padded-char", "with padded char values", kWrongAnswers, kWrongAnswers},
      {"other-name", "that spell a column's name otherwise", kWrongAnswers, kRight},
      {"sub-directory", "in sub-directories", kWrongAnswers, kRefused},
      {"zero-bytes", "of zero bytes", kRefused, kRefused},
      {"orc-timestamp", "with ORC's timestamps", kUnreadable, kRight},
      {"orc-nanoseconds", "with nanoseconds", kWrongAnswers, kWrongAnswers},
  }};
  return kAll.at(std::to_underlying(quirk));
}

}  // namespace hivemend
