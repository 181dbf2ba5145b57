#pragma once

#include <string_view>

#include "base/result.h"
#include "engines/text_dialect.h"
#include "model/file_format.h"
#include "types/value.h"

namespace hivemend {

/// What older serdes return for an object in a string column. They then take its keys for the record's own.
inline constexpr std::string_view kUnreadObject = "{";

/// The JSON text of one member as a value of a primitive `type`.
Result<Value> ParseJsonValue(std::string_view json, const Type& type, const TextDialect& dialect,
                             const TextOptions& options = {});

/// The same for the serde of OpenX, and for Spark's own reader. Only what they are sure to read is modelled.
Result<Value> ParseLenientJsonValue(std::string_view json, const Type& type, const FileFormat& format,
                                    const TextDialect& dialect);
/// The JSON text of an array's elements, a map's keys and values, or a struct's fields in the type's order.
Result<Values> SplitJsonValue(std::string_view json, const Type& type);

/// A JSON string without its quotes and escapes; any other JSON value as it is spelt.
std::string JsonScalarText(std::string_view json);

}  // namespace hivemend
