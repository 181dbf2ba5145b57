#pragma once

#include <variant>

#include "cli/arguments.h"

namespace hivemend {

/// The arguments, completed from the configuration file; or the code to exit with once help, the version or a usage
/// error has been printed.
std::variant<Arguments, ExitCode> ParseArguments(int count, const char* const* values);

}  // namespace hivemend
