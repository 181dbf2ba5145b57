#pragma once

#include <string_view>

#include "base/result.h"
#include "engines/text_dialect.h"
#include "types/value.h"

namespace hivemend {

/// What a reader makes of a binary cell's decimal, whose two's complement `bytes` and `scale` may be anything.
/// NULL is a number that does not fit.
Result<Value> DecimalOfCell(std::string_view bytes, std::int64_t scale, const Type& type, TextDialect::RcReader reader);

}  // namespace hivemend
