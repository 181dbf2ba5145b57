#include "cli/commands/check.h"
#include "cli/commands/commands.h"
#include "cli/request.h"
#include "cli/text_file.h"

namespace hivemend {

Result<ExitCode> MergeCommand(const Arguments& arguments) {
  std::vector<ShardPart> parts;
  for (const std::string& path : arguments.subjects) {
    HM_ASSIGN(const std::string text, ReadTextFile(path));
    HM_ASSIGN(parts.emplace_back(), ShardPart::FromReport(path, text));
  }
  HM_TRY(CheckPartsAreWhole(parts));
  Arguments check = arguments;
  check.command = "check";
  ApplyQuestion(parts[0].json["question"], check);
  ApplyPlaces(parts[0].json["places"], check);
  check.connection_options = ConnectionOptions(check);
  return CheckAfter(check, std::move(parts));
}

}  // namespace hivemend
