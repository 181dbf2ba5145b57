#pragma once

#include <functional>
#include <type_traits>

#include "base/byte_cursor.h"
#include "base/byte_stream.h"
#include "base/wording.h"

namespace hivemend {

/// Parses a structure of unknown length from the front of a stream and skips it, trying again with more bytes for
/// as long as `parse` runs out of them.
template <typename Parse>
Result<std::invoke_result_t<Parse, ByteCursor&>> ParseAhead(ByteStream& stream, std::size_t limit, Parse parse) {
  for (std::size_t wanted = 16; wanted <= limit; wanted *= 4) {
    HM_ASSIGN(const std::string_view bytes, stream.Peek(wanted));
    ByteCursor cursor(bytes);
    auto parsed = parse(cursor);
    if (cursor.ok()) {
      stream.Skip(bytes.size() - cursor.Rest().size());
      return parsed;
    }
    if (bytes.size() < wanted) return Invalid("it is cut off or damaged in the middle of a header");
  }
  return Unsupported("a header is over the limit of {}", ByteSize(limit));
}

}  // namespace hivemend
