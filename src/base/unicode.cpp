#include "base/unicode.h"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>

#include "base/text.h"

namespace hivemend {
namespace {

struct Character {
  utf8proc_int32_t code_point;  ///< Negative for a byte that starts no valid sequence.
  std::string_view bytes;
};

Character TakeCharacter(std::string_view& text) {
  utf8proc_int32_t code_point = -1;
  const utf8proc_ssize_t size = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                                 static_cast<utf8proc_ssize_t>(text.size()), &code_point);
  const std::string_view bytes = text.substr(0, size > 0 ? static_cast<std::size_t>(size) : 1);
  text.remove_prefix(bytes.size());
  return {size > 0 ? code_point : -1, bytes};
}

bool OverridesDirection(utf8proc_int32_t c) { return (c >= 0x202A && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069); }

}  // namespace

bool IsUtf8(std::string_view text) {
  while (!text.empty()) {
    if (TakeCharacter(text).code_point < 0) return false;
  }
  return true;
}

std::size_t DisplayWidth(std::string_view text) {
  std::size_t width = 0;
  while (!text.empty()) {
    const utf8proc_int32_t code_point = TakeCharacter(text).code_point;
    width += code_point < 0 ? 1 : static_cast<std::size_t>(utf8proc_charwidth(code_point));
  }
  return width;
}

std::string Printable(std::string_view text) {
  std::string printable;
  while (!text.empty()) {
    const auto [c, bytes] = TakeCharacter(text);
    if (c < 0x20 || c == 0x7F) {
      printable += fmt::format("\\x{:02x}", static_cast<unsigned char>(bytes[0]));
    } else if ((c >= 0x80 && c < 0xA0) || OverridesDirection(c)) {
      printable += fmt::format("\\u{:04x}", c);
    } else {
      printable += bytes;
    }
  }
  return printable;
}

std::string_view FirstCharacters(std::string_view text, std::size_t count) {
  std::string_view rest = text;
  for (; count > 0 && !rest.empty(); --count) TakeCharacter(rest);
  return text.substr(0, text.size() - rest.size());
}

void AppendUtf8(std::string& text, char32_t code_point) {
  std::array<utf8proc_uint8_t, 4> bytes{};
  const utf8proc_ssize_t size = utf8proc_encode_char(static_cast<utf8proc_int32_t>(code_point), bytes.data());
  text.append(bytes.begin(), bytes.begin() + size);
}

std::u32string CodePointsOf(std::string_view text) {
  std::u32string code_points;
  while (!text.empty()) code_points += static_cast<char32_t>(TakeCharacter(text).code_point);
  return code_points;
}

}  // namespace hivemend
