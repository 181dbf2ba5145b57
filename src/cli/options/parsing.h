#pragma once

#include <variant>

#include "cli/command.h"

namespace hivemend {

/// The one of the commands that was typed, with its options completed from the configuration file. Or the code to exit
/// with, once help, the version or a usage error has been printed.
std::variant<Command*, ExitCode> ParseCommandLine(const Commands& commands, int count, const char* const* values);

inline constexpr const char* kProgramHelp =
    "Finds where a Hive metastore, its files and its engines disagree, and repairs it with an undo.";
inline constexpr const char* kPlanHelp =
    "Work out a repair, a safe ALTER, a new order, a rename or a clean-up, and prove it";

}  // namespace hivemend
