#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <map>

#include "base/installation.h"
#include "cli/commands/commands.h"
#include "cli/options/parsing.h"
#include "cli/output.h"
#include "cli/output_guard.h"
#include "cli/state_directory.h"
#include "storage/s3_client.h"

namespace hivemend {
namespace {

void PrepareProcess() {
  // A closed pipe and a limit on a file's size are then errors like any other.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  // Or else the first file to be opened would take a closed stream's number, and get what is printed.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY);
  }
  setenv("TZDIR", ZoneDirectory().c_str(), 0);
}

Status UseStateDirectory(const std::string& directory) {
  if (const Status made = PrepareStateDirectory(directory); !made) return Within("--state-dir", made.error());
  setenv("SQLITE_TMPDIR", directory.c_str(), 1);
  return {};
}

Result<ExitCode> Run(int count, const char* const* values) {
  PrepareProcess();
  const std::variant<Arguments, ExitCode> parsed = ParseArguments(count, values);
  if (const auto* code = std::get_if<ExitCode>(&parsed)) return *code;
  const auto& arguments = std::get<Arguments>(parsed);
  HM_TRY(CheckOutputSparesInputs(arguments));
  if (!arguments.state_directory.empty()) HM_TRY(UseStateDirectory(arguments.state_directory));
  const std::map<std::string, Result<ExitCode> (*)(const Arguments&)> commands{
      {"check", CheckCommand},
      {"merge", MergeCommand},
      {"task", TaskCommand},
      {"demo", DemoCommand},
      {"engines", EnginesCommand},
      {"explain", ExplainCommand},
      {"inspect", InspectCommand},
      {"preview", PreviewCommand},
      {"read", ReadCommand},
      {"rules", RulesCommand},
      {"snapshot", SnapshotCommand},
      {"plan repair", PlanRepairCommand},
      {"plan alter", PlanAlterCommand},
      {"plan reorder", PlanReorderCommand},
      {"plan rename", PlanRenameCommand},
      {"plan clean", PlanCleanCommand},
      {"purge", PurgeCommand},
      {"apply", ApplyCommand},
      {"rehearse", RehearseCommand},
      {"undo", UndoCommand},
      {"history", HistoryCommand},
      {"diff", DiffCommand},
      {"usage", UsageCommand},
  };
  return commands.at(arguments.command)(arguments);
}

}  // namespace
}  // namespace hivemend

int main(int count, char** values) {
  try {
    const hivemend::Result<hivemend::ExitCode> code = hivemend::Run(count, values);
    hivemend::ShutDownS3();
    if (code) return static_cast<int>(*code);
    hivemend::Complain(code.error().message);
  } catch (const std::bad_alloc&) {
    std::fputs("hivemend: out of memory; name fewer tables, or give a lower --jobs\n", stderr);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "hivemend: stopped by an unexpected failure: %s\n", error.what());
  }
  return static_cast<int>(hivemend::ExitCode::kCouldNotRun);
}
