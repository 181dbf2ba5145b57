#pragma once

#include "types/value.h"

namespace hivemend {

/// Whether values of one type have a meaning in the other that needs no time zone and no engine's own spelling.
bool HasExactCast(const Type& from, const Type& to);

/// The same value in the other type. It never rounds, cuts or gives NULL: it fails, without naming the value.
Result<Value> CastExactly(const Value& value, const Type& from, const Type& to);

}  // namespace hivemend
