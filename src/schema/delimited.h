#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/file_format.h"

namespace hivemend {

/// Of one line of text or JSON, or one cell of an RCFile. Each takes a hundred bytes once it is parsed.
inline constexpr std::size_t kMaxTextElements = 1'000'000;

/// Splits as LazySimpleSerDe does: an escaped delimiter stays inside its field, with its escape.
std::vector<std::string_view> SplitDelimited(std::string_view text, std::string_view delimiter,
                                             std::optional<char> escape);
/// The same into a list that is used again.
void SplitDelimited(std::string_view text, std::string_view delimiter, std::optional<char> escape,
                    std::vector<std::string_view>& fields);
/// With `line_breaks`, an escaped n or r is that control character.
std::string Unescape(std::string_view field, std::optional<char> escape, bool line_breaks);

/// Splits and unquotes a CSV line as OpenCSVSerde does. A quote that is never closed loses its field.
/// `stored` gets every field as it stands in the line.
Strings SplitCsv(std::string_view line, const TextOptions& options, std::vector<std::string_view>* stored = nullptr);

}  // namespace hivemend
