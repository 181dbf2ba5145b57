#pragma once

#include "cli/command.h"

namespace hivemend {

/// Refuses an -o that would replace something that the command reads, or a journal.
Status CheckOutputSparesInputs(const Command& command);

}  // namespace hivemend
