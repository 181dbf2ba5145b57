#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/text.h"

namespace hivemend {

/// "12,345".
std::string Grouped(std::uint64_t number);
/// "1 file", "12,345 files".
std::string Count(std::uint64_t number, std::string_view noun);
/// "1.5 MiB".
std::string ByteSize(std::uint64_t bytes);
/// "3 days", "5 minutes".
std::string Age(std::int64_t seconds);
/// "a, b and c", or "a, b and 7 more" past `most`.
std::string Listed(const Strings& items, std::size_t most = 4);
/// `one` for a single item, else `many`: the verb after a Listed() subject.
std::string_view Agree(const Strings& items, std::string_view one, std::string_view many);
/// Text as one word of a shell command.
std::string ShellQuoted(std::string_view text);
/// The message for a name that is none of `known`, with the nearest one.
std::string NoSuch(std::string_view noun, std::string_view name, const Strings& known);

}  // namespace hivemend
