#pragma once

#include <string>
#include <string_view>

namespace hivemend {

constexpr bool StartsCharacter(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) != 0x80; }

bool IsUtf8(std::string_view text);
/// Terminal columns that the text takes: two for each Chinese character.
std::size_t DisplayWidth(std::string_view text);
/// Text that is safe on a terminal: controls, direction overrides and stray bytes become escapes.
std::string Printable(std::string_view text);
/// The first `count` code points.
std::string_view FirstCharacters(std::string_view text, std::size_t count);
void AppendUtf8(std::string& text, char32_t code_point);
/// The text must be UTF-8.
std::u32string CodePointsOf(std::string_view text);

}  // namespace hivemend
