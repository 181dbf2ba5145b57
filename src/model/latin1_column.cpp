#include "model/latin1_column.h"

#include <algorithm>
#include <optional>

#include "base/text.h"
#include "base/unicode.h"

namespace hivemend {

namespace {

// MySQL's latin1 is Windows-1252 with its five gaps filled, which iconv does not have. These are its bytes 0x80 to
// 0x9F.
constexpr std::u32string_view kWindows1252 = U"€\u0081‚ƒ„…†‡ˆ‰Š‹Œ\u008dŽ\u008f\u0090‘’“”•–—˜™š›œ\u009džŸ";

std::optional<std::string> DecodedOnce(std::string_view text) {
  if (std::ranges::all_of(text, IsAscii) || !IsUtf8(text)) return std::nullopt;
  std::string bytes;
  for (const char32_t c : CodePointsOf(text)) {
    const std::size_t special = kWindows1252.find(c);
    if (c > 0xFF && special == std::u32string_view::npos) return std::nullopt;
    bytes += c > 0xFF ? static_cast<char>(0x80 + special) : static_cast<char>(c);
  }
  return IsUtf8(bytes) ? std::optional(bytes) : std::nullopt;
}

}  // namespace

bool FitsLatin1Column(std::string_view text) {
  return IsUtf8(text) && std::ranges::all_of(CodePointsOf(text), [](char32_t c) {
           return c < 0x80 || (c >= 0xA0 && c <= 0xFF) || kWindows1252.contains(c);
         });
}

bool IsDoubleEncoded(std::string_view text) { return DecodedOnce(text).has_value(); }

std::string FromLatin1Column(std::string_view text) {
  return IsUtf8(text) ? DecodedOnce(text).value_or(std::string(text)) : DoubleEncoded(text);
}

std::string DoubleEncoded(std::string_view text) {
  std::string converted;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    AppendUtf8(converted, byte >= 0x80 && byte < 0xA0 ? kWindows1252[byte - 0x80U] : byte);
  }
  return converted;
}

}  // namespace hivemend
