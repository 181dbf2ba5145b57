#pragma once

#include "base/json.h"
#include "whatif/simulated_catalog.h"

namespace hivemend {

/// A table and its partitions as the model has them, without secrets. docs/preview.md lists the members.
Json StateOf(const SimulatedTable& subject);

}  // namespace hivemend
