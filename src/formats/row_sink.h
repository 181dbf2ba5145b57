#pragma once

#include <functional>
#include <string_view>

#include "base/result.h"
#include "types/value.h"

namespace hivemend {

/// Receives a file's rows, with a cell for each of the file's own columns. Returns false to stop the reading.
using RowSink = std::function<bool(Values)>;

/// Receives one line or record. Returns false to stop the reading.
using RecordSink = std::function<bool(std::string_view)>;

/// A few bytes of a file can stand for billions.
inline constexpr std::size_t kMaxRowElements = 4'000'000;

inline std::unexpected<Error> RowIsTooLarge() { return Unsupported("a row has over {} elements", kMaxRowElements); }

}  // namespace hivemend
