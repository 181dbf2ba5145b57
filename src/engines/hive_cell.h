#pragma once

#include <string_view>

#include "types/value.h"

namespace hivemend {

/// Whether a cell of a binary RCFile, whose bytes do not say what type wrote them, could be a value of `type`.
bool CellFits(std::string_view bytes, const Type& type);

}  // namespace hivemend
