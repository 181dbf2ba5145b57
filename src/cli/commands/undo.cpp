#include "operations/undo.h"

#include "cli/writing_command.h"

namespace hivemend {

namespace {

class UndoCommand : public WritingCommand {
 public:
  UndoCommand() : WritingCommand("undo", "Put back what a run changed") {
    using enum Trait;
    options.Add({"run", "", "A run's id, or `last`", {kRequired}}, run_);
    AddRunOptions();
  }

  Result<ExitCode> Run() override {
    HM_ASSIGN(const RunReport report, RunUndo(connection, {write, run_, scan.consumers}, terminal));
    return ConcludeRun(report);
  }

 private:
  std::string run_;
};

}  // namespace

std::unique_ptr<Command> MakeUndoCommand() { return std::make_unique<UndoCommand>(); }

}  // namespace hivemend
