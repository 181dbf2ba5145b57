#pragma once

#include <string>
#include <string_view>

#include "types/value.h"

namespace hivemend {

/// The characters in text as Hive and Trino count them: every byte that does not continue another.
std::size_t CountLeadBytes(std::string_view text);

/// Whether Trino's and Presto's cut to a char's or varchar's length runs past the end of this value. They cut any value
/// with too many bytes, and count the characters in the buffer around it.
bool OverrunsWhenCut(std::string_view text, const Type& type);
/// The result of that cut.
Value CutWithinBuffer(const BufferedBytes& text, const Type& type);

/// The text with U+FFFD for each broken sequence, as Java decodes it.
std::string AsJavaString(std::string_view bytes);
/// Whether the bytes hold a surrogate, which Java replaces in another way than the clients that print it.
bool HasEncodedSurrogate(std::string_view bytes);

}  // namespace hivemend
