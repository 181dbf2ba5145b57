#pragma once

#include <cstdint>
#include <exception>

#include "base/result.h"
#include "base/text.h"

namespace hivemend {

/// The libraries take a length in a file at its word, so their allocators refuse more than this, in these words.
inline constexpr std::int64_t kMaxLibraryBuffer = std::int64_t{1} << 30;
inline constexpr std::string_view kBufferIsTooLarge = "it needs a buffer of over 1 GiB";

/// What a library's exception says of a file. A lack of memory says nothing, and must not pass for damage.
inline std::unexpected<Error> LibraryFailure(std::string_view what, const std::exception& error,
                                             ErrorKind kind = ErrorKind::kInvalid) {
  const std::string_view message = Trim(error.what());
  if (message.contains(kBufferIsTooLarge)) return Unsupported("{}", kBufferIsTooLarge);
  if (message.contains("bad_alloc") || message.contains("Out of memory"))
    return Fail(ErrorKind::kUnreadable, "there was not enough memory to read it");
  return Fail(kind, "{} is unreadable: {}", what, message);
}

}  // namespace hivemend
