#include "engines/calendar.h"

namespace hivemend {

std::optional<Calendar> CalendarUsed(const EngineProfile& engine, const FileTraits& file) {
  const bool parquet = file.container == Container::kParquet;
  const bool by_spark = parquet && file.writer.starts_with("Spark");
  if (parquet && engine.old_days >= OldDays::kSparkRefuses) {
    if (by_spark) return file.calendar;
    return engine.old_days == OldDays::kSparkRefuses ? std::nullopt : std::optional(Calendar::kGregorian);
  }
  const bool follows_mark = engine.old_days >= OldDays::kJulianUnlessMarked && !by_spark;
  const bool gregorian =
      engine.old_days == OldDays::kGregorian || (follows_mark && file.calendar == Calendar::kGregorian);
  return gregorian ? Calendar::kGregorian : Calendar::kJulian;
}

// Years are counted from March, so that the leap day comes last, and from 4800 BC, so that nothing is negative.
std::string JulianName(Date day) {
  const std::int64_t days = day.days + 2'472'670;
  const std::int64_t years = (4 * days + 3) / 1461;
  const std::int64_t in_year = days - 1461 * years / 4;
  const std::int64_t months = (5 * in_year + 2) / 153;
  return fmt::format("{:04}-{:02}-{:02}", years - 4800 + months / 10, months + 3 - 12 * (months / 10),
                     in_year - (153 * months + 2) / 5 + 1);
}

}  // namespace hivemend
