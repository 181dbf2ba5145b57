#pragma once

#include <string_view>
#include <vector>

#include "base/result.h"
#include "types/type.h"

namespace hivemend {

/// Parses a type as the metastore or DDL spells it, in any letter case.
Result<Type> ParseType(std::string_view text);
/// Parses types separated by colons, commas or semicolons, as in the property `columns.types`.
Result<std::vector<Type>> ParseTypeList(std::string_view text);

}  // namespace hivemend
