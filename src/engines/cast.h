#pragma once

#include "base/result.h"
#include "engines/conversion.h"
#include "types/value.h"

namespace hivemend {

/// Converts a primitive value that is not NULL. kInvalid: the engine's query fails. kUnsupported: not known.
Result<Value> ApplyStep(const Step& step, const Value& value, const Type& from);

bool FitsInteger(Int128 number, Kind kind);
/// Narrowed to an integer type as in Java, which keeps the low bits.
Value Wrapped(Int128 number, Kind kind);
/// Rounded to the type's scale, or NULL if it does not fit.
Value FitDecimal(const Decimal& number, const Type& type);
/// Cut to the type's length, if it has one. A char is without its padding.
Value FitText(std::string_view text, const Type& type);

}  // namespace hivemend
