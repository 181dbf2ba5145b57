#include "base/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace hivemend {

std::string Grouped(std::uint64_t number) {
  std::string digits = std::to_string(number);
  for (std::size_t at = digits.size(); at > 3;) digits.insert(at -= 3, ",");
  return digits;
}

std::string Count(std::uint64_t number, std::string_view noun) {
  if (number == 1) return fmt::format("1 {}", noun);
  if (noun.ends_with("ry")) return fmt::format("{} {}ies", Grouped(number), noun.substr(0, noun.size() - 1));
  return fmt::format("{} {}s", Grouped(number), noun);
}

std::string ByteSize(std::uint64_t bytes) {
  if (bytes < 1024) return Count(bytes, "byte");
  constexpr std::array kUnits{"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  double size = static_cast<double>(bytes) / 1024;
  std::size_t unit = 0;
  for (; size >= 1024; ++unit) size /= 1024;
  return fmt::format("{:.1f} {}", size, kUnits.at(unit));
}

std::string Age(std::int64_t seconds) {
  const auto minutes = static_cast<std::uint64_t>(std::max<std::int64_t>(seconds, 0)) / 60;
  if (minutes < 120) return Count(minutes, "minute");
  const std::uint64_t hours = minutes / 60;
  return hours < 48 ? Count(hours, "hour") : Count(hours / 24, "day");
}

std::string Listed(const Strings& items, std::size_t most) {
  if (items.size() < 2) return Join(items, "");
  const bool cut = items.size() > most + 1;
  const Strings first(items.begin(), items.begin() + static_cast<std::ptrdiff_t>(cut ? most : items.size() - 1));
  return fmt::format("{} and {}", Join(first, ", "), cut ? Grouped(items.size() - most) + " more" : items.back());
}

std::string_view Agree(const Strings& items, std::string_view one, std::string_view many) {
  return items.size() == 1 ? one : many;
}

std::string ShellQuoted(std::string_view text) {
  const auto plain = [](char c) { return IsLetter(c) || IsDigit(c) || std::string_view("_-./:=,@%+").contains(c); };
  if (!text.empty() && std::ranges::all_of(text, plain)) return std::string(text);
  return "'" + ReplaceAll(text, "'", "'\\''") + "'";
}

std::string NoSuch(std::string_view noun, std::string_view name, const Strings& known) {
  const std::string nearest = Nearest(name, known);
  return fmt::format("no {} matches '{}'{}", noun, name, nearest.empty() ? "" : "; the nearest is " + nearest);
}

}  // namespace hivemend
