#pragma once

#include <string>
#include <string_view>

#include "base/result.h"

namespace hivemend {

/// Text in a charset such as GBK, as UTF-8. Bytes that are not valid there become U+FFFD, as in Java.
Result<std::string> ConvertToUtf8(std::string_view text, const std::string& charset);

/// The other way. It fails on a character that the charset lacks.
Result<std::string> ConvertFromUtf8(std::string_view text, const std::string& charset);

}  // namespace hivemend
