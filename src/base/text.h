#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace hivemend {

using Strings = std::vector<std::string>;

constexpr bool IsDigit(char c) { return c >= '0' && c <= '9'; }
constexpr bool IsLetter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
constexpr bool IsSpace(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
constexpr bool IsAscii(char c) { return static_cast<unsigned char>(c) < 0x80; }
/// What an unquoted SQL name is made of.
constexpr bool IsWordCharacter(char c) { return IsLetter(c) || IsDigit(c) || c == '_' || c == '$' || !IsAscii(c); }
bool AllDigits(std::string_view text);

/// Case is folded for ASCII only, as in the metastore's identifiers.
std::string Lower(std::string_view text);
std::string Upper(std::string_view text);
bool EqualsIgnoringCase(std::string_view a, std::string_view b);

std::string_view Trim(std::string_view text);
std::vector<std::string_view> Split(std::string_view text, char separator);
std::string Join(const Strings& parts, std::string_view separator);
std::string ReplaceAll(std::string_view text, std::string_view from, std::string_view to);

/// The whole text as a number, with an optional sign.
std::optional<std::int64_t> ParseInteger(std::string_view text);
std::optional<double> ParseDouble(std::string_view text);
/// The byte that two hexadecimal digits spell.
std::optional<char> ParseHexByte(std::string_view digits);
std::string DecodeHex(std::string_view digits);
std::string EncodeHex(std::string_view bytes);

bool Contains(const Strings& list, std::string_view item);
void AddOnce(Strings& list, std::string_view item);
/// Sorts the list and keeps one of each item.
void SortUnique(Strings& list);

bool GlobMatches(const std::string& pattern, const std::string& text);
/// The candidate with the smallest edit distance to `wanted`; empty if there are none.
std::string Nearest(std::string_view wanted, const Strings& candidates);

/// Escapes all but letters, digits, slashes and "-._~".
std::string PercentEncoded(std::string_view text);

bool HasWord(std::string_view text, std::string_view word);
Strings WordsOf(std::string text);

}  // namespace hivemend
