#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "types/value.h"

namespace hivemend {

// The spellings that Java and Hive accept, which every engine copies.

/// A whole number, with any fraction cut off: "7.9" is 7.
std::optional<std::int64_t> ParseLazyInteger(std::string_view text);
/// As Double.parseDouble, which also takes blanks around it and a final d or f. NULL if it does not parse.
Value ParseJavaFloating(std::string_view text, Kind kind);
/// Whether text starts as a date does, so that some lenient parser might accept it.
bool ResemblesTime(std::string_view text);
/// As commons-codec decodes it, passing over blanks. Nothing if any other character is not Base64.
std::optional<std::string> DecodeBase64(std::string_view text);

}  // namespace hivemend
