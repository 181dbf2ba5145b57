#pragma once

#include <string>

#include "base/result.h"

namespace hivemend {

/// A whole file as UTF-8 with plain line ends, however it was saved.
Result<std::string> ReadTextFile(const std::string& path);

}  // namespace hivemend
