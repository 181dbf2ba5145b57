#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>

#include "base/fatal.h"
#include "base/shut_down.h"
#include "cli/options/parsing.h"
#include "cli/output_guard.h"
#include "host/installation.h"
#include "operations/state_directory.h"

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
  const Commands commands = AllCommands();
  const std::variant<Command*, ExitCode> parsed = ParseCommandLine(commands, count, values);
  if (const auto* code = std::get_if<ExitCode>(&parsed)) return *code;
  Command& command = *std::get<Command*>(parsed);
  const std::string& state = command.connection.state_directory;
  const Status ready =
      CheckOutputSparesInputs(command).and_then([&] { return state.empty() ? Status() : UseStateDirectory(state); });
  if (!ready) command.NoteRefusal();
  HM_TRY(ready);
  return command.Run();
}

}  // namespace
}  // namespace hivemend

int main(int count, char** values) {
  try {
    const hivemend::Result<hivemend::ExitCode> code = hivemend::Run(count, values);
    hivemend::ShutDown();
    if (code) return static_cast<int>(*code);
    hivemend::Complain(code.error().message);
  } catch (const std::bad_alloc&) {
    std::fputs("hivemend: out of memory; name fewer tables, or give a lower --jobs\n", stderr);
  } catch (const hivemend::Fatal& failure) {
    std::fprintf(stderr, "hivemend: %s\n", failure.message.c_str());
  } catch (const std::exception& error) {
    std::fprintf(stderr, "hivemend: stopped: %s\n", hivemend::WordsFor(error).c_str());
  }
  return static_cast<int>(hivemend::ExitCode::kCouldNotRun);
}
