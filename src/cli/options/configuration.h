#pragma once

#include "cli/command.h"

namespace hivemend {

/// Takes what the command line leaves unsaid from hivemend.toml, through the same checks. The file may hold the options
/// of any of the commands.
Status ApplyConfiguration(Command& command, const Commands& commands);

}  // namespace hivemend
