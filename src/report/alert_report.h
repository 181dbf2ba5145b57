#pragma once

#include "model/alert.h"

namespace hivemend {

/// `command_options` are appended to its command, so that it runs as printed. docs/changes.md lists the members.
Json ToJson(const Alert& alert, const std::string& command_options);

}  // namespace hivemend
