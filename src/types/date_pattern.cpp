#include "types/date_pattern.h"

#include <algorithm>
#include <array>
#include <chrono>

#include "base/text.h"

namespace hivemend {
namespace {

constexpr std::string_view kPatternLetters = "yMdHms";

}  // namespace

Result<DatePattern> DatePattern::Compile(std::string_view pattern) {
  DatePattern compiled;
  bool is_quoted = false;
  for (std::size_t at = 0; at < pattern.size();) {
    const char first = pattern[at];
    const std::size_t run = std::min(pattern.find_first_not_of(first, at), pattern.size()) - at;
    if (first == '\'') {
      compiled.parts_.push_back({0, std::string(run / 2, first)});
      is_quoted = is_quoted != (run % 2 == 1);
    } else if (is_quoted || (!IsLetter(first) && !std::string_view("[]{}#").contains(first))) {
      compiled.parts_.push_back({0, std::string(run, first)});
    } else if (const char letter = first == 'u' ? 'y' : first;
               kPatternLetters.contains(letter) && (run <= 2 || (letter == 'y' && run == 4))) {
      compiled.parts_.push_back({letter, std::string(run, letter)});
    } else {
      return Unsupported("the field {} of the date format {} is not modelled", std::string(run, first), pattern);
    }
    at += run;
  }
  return compiled;
}

bool DatePattern::Has(std::string_view letters) const {
  return std::ranges::any_of(parts_, [&](const Part& part) { return letters.contains(part.letter); });
}

std::string DatePattern::Format(std::int64_t time) const {
  namespace chrono = std::chrono;
  const chrono::sys_seconds moment{chrono::seconds(time)};
  const chrono::year_month_day day{chrono::floor<chrono::days>(moment)};
  const chrono::hh_mm_ss clock{moment - chrono::floor<chrono::days>(moment)};
  const std::array<std::int64_t, 6> fields{static_cast<int>(day.year()),     static_cast<unsigned>(day.month()),
                                           static_cast<unsigned>(day.day()), clock.hours().count(),
                                           clock.minutes().count(),          clock.seconds().count()};
  std::string text;
  for (const Part& part : parts_) {
    const std::int64_t number = part.letter == 0 ? 0 : fields.at(kPatternLetters.find(part.letter));
    text += part.letter == 0 ? part.text
                             : fmt::format("{:0{}}", part.text == "yy" ? number % 100 : number, part.text.size());
  }
  return text;
}

std::optional<std::int64_t> DatePattern::Parse(std::string_view text) const {
  namespace chrono = std::chrono;
  std::array<int, 6> fields{2000, 1, 1, 0, 0, 0};
  std::string_view rest = text;
  for (const Part& part : parts_) {
    const std::size_t widest = part.letter == 0 ? part.text.size() : part.letter == 'y' && part.text != "yy" ? 4 : 2;
    const std::string_view field =
        rest.substr(0, part.letter == 0 ? widest : std::min(widest, rest.find_first_not_of("0123456789")));
    rest.remove_prefix(field.size());
    if (part.letter != 0)
      fields.at(kPatternLetters.find(part.letter)) =
          static_cast<int>(ParseInteger(field).value_or(0)) + (part.text == "yy" ? 2000 : 0);
  }
  const chrono::year_month_day day = chrono::year(fields[0]) / fields[1] / fields[2];
  if (!day.ok()) return std::nullopt;
  const chrono::sys_seconds moment =
      chrono::sys_days(day) + chrono::hours(fields[3]) + chrono::minutes(fields[4]) + chrono::seconds(fields[5]);
  const std::int64_t time = moment.time_since_epoch().count();
  return Format(time) == text ? std::optional(time) : std::nullopt;
}

}  // namespace hivemend
