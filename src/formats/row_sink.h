#pragma once

#include <functional>
#include <string_view>

#include "model/value.h"

namespace hivemend {

/// Receives a file's rows, with a cell for each of the file's own columns. Returns false to stop the reading.
using RowSink = std::function<bool(Values)>;

/// Receives one line or record. Returns false to stop the reading.
using RecordSink = std::function<bool(std::string_view)>;

}  // namespace hivemend
