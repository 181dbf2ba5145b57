#pragma once

#include <exception>

#include "base/result.h"
#include "base/text.h"

namespace hivemend {

/// What a library's exception says of a file. Running out of memory says nothing, and must not pass for damage.
inline std::unexpected<Error> LibraryFailure(std::string_view what, const std::exception& error,
                                             ErrorKind kind = ErrorKind::kInvalid) {
  const std::string_view message = Trim(error.what());
  if (message.contains("bad_alloc") || message.contains("Out of memory"))
    return Fail(ErrorKind::kUnreadable, "there was not enough memory to read it");
  return Fail(kind, "{} is unreadable: {}", what, message);
}

}  // namespace hivemend
