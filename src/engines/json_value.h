#pragma once

#include <string_view>

#include "base/result.h"
#include "engines/text_dialect.h"
#include "types/value.h"

namespace hivemend {

/// The JSON text of one member as a value of a primitive `type`.
Result<Value> ParseJsonValue(std::string_view json, const Type& type, const TextDialect& dialect);
/// The JSON text of an array's elements, a map's keys and values, or a struct's fields in the type's order.
Result<Values> SplitJsonValue(std::string_view json, const Type& type);

/// A JSON string without its quotes and escapes; any other JSON value as it is spelt.
std::string JsonScalarText(std::string_view json);

}  // namespace hivemend
