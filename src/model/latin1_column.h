#pragma once

#include <string>
#include <string_view>

namespace hivemend {

// Hive's stock MySQL schema is latin1, and many sites store UTF-8 in it all the same.

/// Whether the text is UTF-8 that was read as latin1 and encoded again.
bool IsDoubleEncoded(std::string_view text);

/// The text of a latin1 column as UTF-8, whether the column holds latin1 or UTF-8, and whether or not the server has
/// converted it on the way.
std::string FromLatin1Column(std::string_view text);

bool FitsLatin1Column(std::string_view text);

/// How a server hands over UTF-8 that is stored in a latin1 column.
std::string DoubleEncoded(std::string_view text);

}  // namespace hivemend
