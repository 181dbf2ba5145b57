#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <map>

#include "base/installation.h"
#include "base/unicode.h"
#include "cli/commands.h"
#include "storage/s3_client.h"

namespace hivemend {
namespace {

Status PrepareProcess(const Arguments& arguments) {
  std::signal(SIGPIPE, SIG_IGN);
  setenv("TZDIR", ZoneDirectory().c_str(), 0);
  std::error_code failed;
  if (arguments.state_directory.empty()) return {};
  std::filesystem::create_directories(arguments.state_directory, failed);
  if (failed) return Invalid("--state-dir {}: {}", arguments.state_directory, failed.message());
  setenv("SQLITE_TMPDIR", arguments.state_directory.c_str(), 1);
  return {};
}

Result<ExitCode> Run(int count, const char* const* values) {
  const std::variant<Arguments, ExitCode> parsed = ParseArguments(count, values);
  if (const auto* code = std::get_if<ExitCode>(&parsed)) return *code;
  const auto& arguments = std::get<Arguments>(parsed);
  HM_TRY(PrepareProcess(arguments));
  const std::map<std::string, Result<ExitCode> (*)(const Arguments&)> commands{{"check", CheckCommand},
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
                                                                               {"diff", DiffCommand}};
  return commands.at(arguments.command)(arguments);
}

}  // namespace
}  // namespace hivemend

int main(int count, char** values) {
  try {
    const hivemend::Result<hivemend::ExitCode> code = hivemend::Run(count, values);
    hivemend::ShutDownS3();
    if (code) return static_cast<int>(*code);
    std::fprintf(stderr, "hivemend: %s\n", hivemend::Printable(code.error().message).c_str());
  } catch (const std::exception& error) {
    std::fprintf(stderr, "hivemend: stopped by an unexpected failure: %s\n", error.what());
  }
  return static_cast<int>(hivemend::ExitCode::kCouldNotRun);
}
