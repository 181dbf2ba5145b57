#include "cli/options/usage.h"

#include "base/output_file.h"
#include "cli/commands/commands.h"

namespace hivemend {

Result<ExitCode> UsageCommand(const Arguments& arguments) {
  const std::string& form = arguments.subjects.at(0);
  const auto write = form == "man" ? ManPage : form == "bash" ? BashCompletions : ZshCompletions;
  HM_TRY(WriteOutput("", write(EveryUsage())));
  return ExitCode::kClean;
}

}  // namespace hivemend
