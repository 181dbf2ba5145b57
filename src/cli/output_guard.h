#pragma once

#include "base/result.h"
#include "cli/arguments.h"

namespace hivemend {

/// Refuses an -o that would replace something that the command reads, or a journal.
Status CheckOutputSparesInputs(const Arguments& arguments);

}  // namespace hivemend
