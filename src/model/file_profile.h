#pragma once

#include <optional>
#include <vector>

#include "types/value.h"

namespace hivemend {

/// What a footer says of one primitive column, at any depth.
struct LeafProfile {
  std::optional<int> field_id;
  std::optional<std::uint64_t> nulls;
  bool is_all_null = false;
  Value lowest;  ///< NULL where the footer has none that can be trusted.
  Value highest;

  // Only reading the values tells these.
  bool has_nanoseconds = false;
  bool has_shifted_days = false;  ///< Some day has another number in the Julian calendar.
  bool is_padded = false;         ///< Some text ends in a space.
  std::int64_t earliest_day = kLastDay;

  void See(const Value& value);
};

/// The oldest layout among a file's lists.
enum class ParquetLists : std::uint8_t {
  kStandard,
  kTwoLevel,
  kBare,  ///< A field repeats outside any list, or a map itself repeats.
};

/// What a table format records of a data file, and what decides whether it can read it.
struct FileProfile {
  std::uint64_t rows = 0;
  std::vector<LeafProfile> leaves;  ///< Depth first.
  std::vector<std::int64_t> split_offsets;
  bool has_field_ids = false;
  ParquetLists lists = ParquetLists::kStandard;
  bool has_only_microseconds = false;  ///< Its writer knows no finer time.
  bool has_julian_times = false;       ///< Whatever the calendar of its dates is.
  std::string oddity;                  ///< What it has that Hive's types hide, and that not every reader follows.
};

}  // namespace hivemend
