#include "engines/time_text.h"

#include <algorithm>
#include <array>

namespace hivemend {
namespace {

constexpr std::string_view kPatternLetters = "yMdHmsS";

/// The digits that each of those letters took.
using TimeParts = std::array<std::string_view, kPatternLetters.size()>;

std::optional<Timestamp> Assembled(const TimeParts& parts) {
  const auto part = [&](std::size_t i, std::string_view otherwise) {
    return parts.at(i).empty() ? otherwise : parts.at(i);
  };
  return Timestamp::Parse(fmt::format("{}-{}-{} {}:{}:{}.{}", part(0, "1970"), part(1, "1"), part(2, "1"), part(3, "0"),
                                      part(4, "0"), part(5, "0"), part(6, "0")));
}

Result<std::optional<Timestamp>> ParseByFormat(std::string_view text, std::string_view format) {
  if (format == "millis")
    return ParseInteger(text).transform([](std::int64_t count) { return Timestamp::FromUnits(count, 1000); });
  TimeParts parts;
  bool is_quoted = false;
  for (std::size_t at = 0; at < format.size();) {
    const char letter = format[at];
    if (letter == '\'' || is_quoted || !IsLetter(letter)) {
      if (letter != '\'' && !text.starts_with(letter)) return std::nullopt;
      is_quoted = is_quoted != (letter == '\'');
      text.remove_prefix(letter == '\'' ? 0 : 1);
      ++at;
      continue;
    }
    const std::size_t width = std::min(format.find_first_not_of(letter, at), format.size()) - at;
    if (!kPatternLetters.contains(letter) || (letter == 'y' ? width != 4 : width > (letter == 'S' ? 3U : 2U)))
      return Unsupported("the pattern {} in timestamp.formats is not modelled", format);
    const std::size_t digits =
        std::min({text.find_first_not_of("0123456789"), text.size(), std::max<std::size_t>(width, 2)});
    if (digits == 0) return std::nullopt;
    if (digits < width)
      return Unsupported("engines differ on a number that is shorter than its place in timestamp.formats");
    parts.at(kPatternLetters.find(letter)) = text.substr(0, digits);
    text.remove_prefix(digits);
    at += width;
  }
  return text.empty() ? Assembled(parts) : std::nullopt;
}

}  // namespace

std::optional<ZonedTime> ParseZonedTime(std::string_view text) {
  constexpr std::size_t kThroughSeconds = 19;
  const std::size_t zone = text.find_first_of("Z+-", kThroughSeconds);
  if (zone == std::string_view::npos) return std::nullopt;
  const std::optional<Timestamp> wall_clock = Timestamp::Parse(ReplaceAll(text.substr(0, zone), "T", " "));
  std::string digits = ReplaceAll(text.substr(zone + 1), ":", "");
  if (!wall_clock ||
      (text[zone] == 'Z' ? !digits.empty() : !AllDigits(digits) || (digits.size() != 2 && digits.size() != 4)))
    return std::nullopt;
  digits.resize(4, '0');
  const std::int64_t number = ParseInteger(digits).value_or(0);
  return ZonedTime{*wall_clock, (number / 100 * 3600 + number % 100 * 60) * (text[zone] == '-' ? -1 : 1)};
}

bool IsTimeInOtherForm(std::string_view text) {
  constexpr std::string_view kUtc = " UTC";
  return ParseZonedTime(text) || Timestamp::Parse(std::string(text) + ":00") ||
         (text.ends_with(kUtc) && Timestamp::Parse(text.substr(0, text.size() - kUtc.size())));
}

Result<std::optional<Timestamp>> ParseByFormats(std::string_view text, const Strings& formats) {
  for (const std::string& format : formats) {
    HM_ASSIGN(const std::optional<Timestamp> time, ParseByFormat(text, format));
    if (time) return time;
  }
  return std::nullopt;
}

}  // namespace hivemend
