#pragma once

#include <string_view>

#include "base/result.h"
#include "model/value.h"

namespace hivemend {

/// Decodes a cell of a binary RCFile. The bytes do not say what type wrote them, and each engine makes its own
/// garbage of the wrong one, so a cell that does not fit `type` exactly fails as kUnsupported.
Result<Value> DecodeHiveCell(std::string_view bytes, const Type& type);

}  // namespace hivemend
