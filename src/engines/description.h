#pragma once

#include "base/json.h"
#include "engines/profile.h"

namespace hivemend {

/// A profile in words, with its cut-overes and conversion grids: what `hivemend engines` and the manual show.
Json DescribeEngine(const EngineProfile& engine);

}  // namespace hivemend
