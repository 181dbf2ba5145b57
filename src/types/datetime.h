#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace hivemend {

inline constexpr std::int64_t kSecondsPerDay = 86'400;
inline constexpr std::int64_t kNanosPerSecond = 1'000'000'000;
/// 1582-10-15. Before it, the Julian and Gregorian calendars name the same day differently.
inline constexpr std::int64_t kFirstGregorianDay = -141'427;
inline constexpr std::int64_t kLastDay = 2'932'896;  ///< 9999-12-31.

/// Days since 1970-01-01, named in the Gregorian calendar.
struct Date {
  std::int64_t days = 0;

  /// Reads year-month-day, with one or two digits for the last two. The day must exist.
  static std::optional<Date> Parse(std::string_view text);
  /// The day that has the name which the Julian calendar gives this one. A leap day that only that has runs on.
  Date Rebased() const;

  /// As Parse, but 02-30 runs on into March as in java.sql.Date.
  static std::optional<Date> ParseRollingOver(std::string_view text);
  std::string ToString() const;
};

/// A wall-clock time, counted as if in UTC.
struct Timestamp {
  std::int64_t seconds = 0;
  std::int64_t nanos = 0;

  static Timestamp FromUnits(std::int64_t count, std::int64_t units_per_second);
  /// Reads hours:minutes:seconds, with an optional fraction, on the given day.
  static std::optional<Timestamp> ParseTime(Date day, std::string_view text);
  /// Reads a date, a space and a time.
  static std::optional<Timestamp> Parse(std::string_view text);
  Date Day() const;
  std::int64_t Microseconds() const { return seconds * 1'000'000 + nanos / 1000; }
  std::string ToString() const;
};

/// The current time, in seconds since 1970.
std::int64_t Now();

}  // namespace hivemend
