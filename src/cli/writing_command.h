#pragma once

#include "cli/command.h"
#include "operations/writing_session.h"

namespace hivemend {

/// A command that changes the warehouse.
class WritingCommand : public Command {
 protected:
  WritingCommand(std::string its_name, std::string its_help);

  /// For `apply` and `undo`, which work in batches.
  void AddRunOptions();
  Result<ExitCode> ConcludeRun(const RunReport& report) const;

  WriteRequest write;
};

}  // namespace hivemend
