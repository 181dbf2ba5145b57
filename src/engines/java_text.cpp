#include "engines/java_text.h"

#include <cstdlib>

namespace hivemend {

std::optional<std::int64_t> ParseLazyInteger(std::string_view text) {
  const std::size_t point = text.find('.');
  if (point == std::string_view::npos) return ParseInteger(text);
  const std::string_view whole = text.substr(0, point);
  const std::string_view fraction = text.substr(point + 1);
  if (!fraction.empty() && !AllDigits(fraction)) return std::nullopt;
  return (whole.empty() || whole == "-" || whole == "+") && !fraction.empty() ? 0 : ParseInteger(whole);
}

Value ParseJavaFloating(std::string_view text, Kind kind) {
  std::string number(Trim(text));
  const bool named = Contains({"NaN", "Infinity", "-Infinity", "+Infinity"}, number);
  if (!named && !number.empty() && std::string_view("dDfF").contains(number.back())) number.pop_back();
  if (!named && (number.empty() || number.find_first_not_of("0123456789+-.eE") != std::string::npos)) return {};
  char* end = nullptr;
  const double wide = std::strtod(number.c_str(), &end);
  if (*end != '\0') return {};
  if (kind == Kind::kFloat) return {std::strtof(number.c_str(), nullptr)};
  return {wide};
}

bool ResemblesTime(std::string_view text) {
  const std::vector<std::string_view> parts = Split(Trim(text), '-');
  return parts.size() >= 3 && AllDigits(parts[0]) && AllDigits(parts[1]) && !parts[2].empty() && IsDigit(parts[2][0]);
}

std::optional<std::string> DecodeBase64(std::string_view text) {
  constexpr std::string_view kAlphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string bytes;
  std::uint32_t pending = 0;
  int bits = 0;
  bool padded = false;
  for (const char c : text) {
    const std::size_t digit = kAlphabet.find(c == '-' ? '+' : c == '_' ? '/' : c);
    if (digit == std::string_view::npos && c != '=' && !IsSpace(c)) return std::nullopt;
    padded = padded || c == '=';
    if (digit == std::string_view::npos || padded) continue;
    pending = pending << 6 | static_cast<std::uint32_t>(digit);
    bits += 6;
    if (bits >= 8) bytes += static_cast<char>(pending >> (bits -= 8));
  }
  return bytes;
}

}  // namespace hivemend
