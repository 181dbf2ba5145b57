#pragma once

#include <functional>

#include "model/value.h"

namespace hivemend {

/// Receives a file's rows, with a cell for each of the file's own columns. Returns false to stop the reading.
using RowSink = std::function<bool(Values)>;

}  // namespace hivemend
