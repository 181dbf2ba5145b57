#pragma once

#include "cli/arguments.h"

namespace CLI {
class App;
}

namespace hivemend {

/// Adds every command and option. Parsing then fills `arguments`.
void DefineCommandLine(CLI::App& app, Arguments& arguments);

}  // namespace hivemend
