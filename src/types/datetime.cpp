#include "types/datetime.h"

#include <fmt/format.h>

#include <array>
#include <ctime>

#include "base/text.h"

namespace hivemend {
namespace {

using Triple = std::array<int, 3>;

std::optional<Triple> ParseTriple(std::string_view text, char separator, std::size_t first_width) {
  const std::vector<std::string_view> parts = Split(text, separator);
  if (parts.size() != 3) return std::nullopt;
  Triple numbers{};
  for (std::size_t i = 0; i < 3; ++i) {
    if (!AllDigits(parts[i]) || parts[i].size() > (i == 0 ? first_width : 2)) return std::nullopt;
    numbers.at(i) = static_cast<int>(ParseInteger(parts[i]).value_or(0));
  }
  return numbers;
}

std::optional<Date> ParseDate(std::string_view text, bool roll_over) {
  if (text.size() < 8 || text[4] != '-') return std::nullopt;
  const std::optional<Triple> parts = ParseTriple(text, '-', 4);
  if (!parts) return std::nullopt;
  const auto [year, month, day] = *parts;
  if (month < 1 || month > 12 || day < 1 || day > 31) return std::nullopt;
  std::tm civil{.tm_mday = day, .tm_mon = month - 1, .tm_year = year - 1900};
  const std::time_t seconds = timegm(&civil);
  if (civil.tm_mday != day && !roll_over) return std::nullopt;
  return Date{seconds / kSecondsPerDay};
}

std::int64_t FloorDivide(std::int64_t a, std::int64_t b) { return a / b - (a % b < 0 ? 1 : 0); }
std::int64_t FloorModulo(std::int64_t a, std::int64_t b) { return (a % b + b) % b; }

}  // namespace

std::optional<Date> Date::Parse(std::string_view text) { return ParseDate(text, false); }

std::optional<Date> Date::ParseRollingOver(std::string_view text) { return ParseDate(text, true); }

// From 1 March 200 the calendars agree for a century. Each leap day that only the Julian has parts them by one more.
Date Date::Rebased() const {
  constexpr std::int64_t kJulianMarchOfYear0 = -719'470;
  constexpr std::int64_t kJulianCentury = 36'525;
  if (days >= kFirstGregorianDay) return *this;
  const auto floor_of = [](std::int64_t number, std::int64_t by) { return number / by - (number % by < 0 ? 1 : 0); };
  const std::int64_t century = floor_of(days - kJulianMarchOfYear0, kJulianCentury);
  return {days + 2 - century + floor_of(century, 4)};
}

std::string Date::ToString() const {
  std::time_t seconds = 0;
  std::tm civil{};
  if (__builtin_mul_overflow(days, kSecondsPerDay, &seconds) || gmtime_r(&seconds, &civil) == nullptr) {
    return fmt::format("day {}", days);
  }
  const std::int64_t year = civil.tm_year + std::int64_t{1900};
  const std::string_view sign = year < 0 ? "-" : year > 9999 ? "+" : "";  // As in ISO 8601.
  return fmt::format("{}{:04}-{:02}-{:02}", sign, std::abs(year), civil.tm_mon + 1, civil.tm_mday);
}

Timestamp Timestamp::FromUnits(std::int64_t count, std::int64_t units_per_second) {
  return {FloorDivide(count, units_per_second),
          FloorModulo(count, units_per_second) * (kNanosPerSecond / units_per_second)};
}

std::optional<Timestamp> Timestamp::ParseTime(Date day, std::string_view text) {
  std::string fraction = "0";
  if (const std::size_t point = text.find('.'); point != std::string_view::npos) {
    fraction = text.substr(point + 1);
    text = text.substr(0, point);
  }
  const std::optional<Triple> parts = ParseTriple(text, ':', 2);
  if (!parts || !AllDigits(fraction)) return std::nullopt;
  const auto [hours, minutes, whole_seconds] = *parts;
  if (hours > 23 || minutes > 59 || whole_seconds > 59) return std::nullopt;
  fraction.resize(9, '0');
  const int time = (hours * 60 + minutes) * 60 + whole_seconds;
  return Timestamp{day.days * kSecondsPerDay + time, ParseInteger(fraction).value_or(0)};
}

std::optional<Timestamp> Timestamp::Parse(std::string_view text) {
  const std::size_t space = text.find(' ');
  if (space == std::string_view::npos) return std::nullopt;
  return Date::Parse(text.substr(0, space)).and_then([&](Date day) { return ParseTime(day, text.substr(space + 1)); });
}

Date Timestamp::Day() const { return {FloorDivide(seconds, kSecondsPerDay)}; }

std::string Timestamp::ToString() const {
  const std::int64_t time = FloorModulo(seconds, kSecondsPerDay);
  std::string text = fmt::format("{} {:02}:{:02}:{:02}", Day().ToString(), time / 3600, time / 60 % 60, time % 60);
  if (nanos == 0) return text;
  text += fmt::format(".{:09}", nanos);
  return text.erase(text.find_last_not_of('0') + 1);
}

std::int64_t Now() { return std::time(nullptr); }

}  // namespace hivemend
