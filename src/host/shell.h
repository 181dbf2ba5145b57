#pragma once

#include <map>
#include <string>

#include "base/result.h"

namespace hivemend {

/// Runs a command line in /bin/sh and waits for it. Its output goes to standard error. The variables are added to the
/// environment, and an empty one is taken out of it. Fails unless the command exits 0.
Status RunShell(const std::string& command, const std::map<std::string, std::string>& variables);

}  // namespace hivemend
