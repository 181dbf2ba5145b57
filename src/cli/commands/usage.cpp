#include "cli/options/usage.h"

#include "cli/command.h"

namespace hivemend {

namespace {

class UsageCommand : public Command {
 public:
  UsageCommand() : Command("usage", "Print the man page or a shell's completions", {}) {
    using enum Trait;
    is_hidden = true;
    reads_configuration = false;
    output.readers = Readers::kAsUsual;
    options.Add({"form", "", "", {kRequired}, {"man", "bash", "zsh"}}, form_);
  }

  Result<ExitCode> Run() override {
    const auto write = form_ == "man" ? ManPage : form_ == "bash" ? BashCompletions : ZshCompletions;
    HM_TRY(output.Write(write(EveryUsage())));
    return ExitCode::kClean;
  }

 private:
  std::string form_;
};

}  // namespace

std::unique_ptr<Command> MakeUsageCommand() { return std::make_unique<UsageCommand>(); }

}  // namespace hivemend
