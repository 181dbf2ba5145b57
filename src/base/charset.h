#pragma once

#include <string>
#include <string_view>

#include "base/byte_stream.h"

namespace hivemend {

/// Text in a charset such as GBK, as UTF-8. Bytes that are not valid there become U+FFFD, as in Java.
Result<std::string> ConvertToUtf8(std::string_view text, const std::string& charset);
/// The other way. It fails on a character that the charset lacks.
Result<std::string> ConvertFromUtf8(std::string_view text, const std::string& charset);

/// The charset that a byte-order mark at the start names; empty if there is no mark.
std::string CharsetOfMark(std::string_view bytes);
/// UTF-8 without a byte-order mark, from UTF-8 or from UTF-16 that has one.
Result<ByteSource> AsUtf8(ByteSource source);

}  // namespace hivemend
