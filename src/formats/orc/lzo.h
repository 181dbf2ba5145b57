#pragma once

#include <string>
#include <string_view>

#include "base/result.h"

namespace hivemend {

/// As AppendBareBlock, for the one codec of ORC that Arrow lacks.
Status AppendLzoBlock(std::string_view block, std::size_t max_size, std::string& output);

}  // namespace hivemend
