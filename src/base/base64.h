#pragma once

#include <string>
#include <string_view>

#include "base/result.h"

namespace hivemend {

std::string ToBase64(std::string_view bytes);
Result<std::string> FromBase64(std::string_view text);

}  // namespace hivemend
