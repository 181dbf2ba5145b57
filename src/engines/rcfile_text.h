#pragma once

#include <string_view>

#include "base/result.h"
#include "engines/text_value.h"

namespace hivemend {

/// A primitive field of a text RCFile. Trino and Presto have their own parsers for it, which expect clean values.
Result<Value> ParseRcFileText(std::string_view field, const Type& type, const TextContext& context);

}  // namespace hivemend
