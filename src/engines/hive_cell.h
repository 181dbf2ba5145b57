#pragma once

#include <string_view>

#include "base/result.h"
#include "engines/text_dialect.h"
#include "model/value.h"

namespace hivemend {

/// Whether a cell of a binary RCFile, whose bytes do not say what type wrote them, could be a value of `type`.
bool CellFits(std::string_view bytes, const Type& type);

/// What an engine makes of such a cell. With the wrong type that can depend on the bytes after it, and is then unknown.
Result<Value> DecodeHiveCell(std::string_view bytes, const Type& type, const TextDialect& dialect);

}  // namespace hivemend
