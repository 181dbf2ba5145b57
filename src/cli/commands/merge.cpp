#include "cli/checking_command.h"
#include "host/local_file.h"

namespace hivemend {

namespace {

class MergeCommand : public CheckingCommand {
 public:
  MergeCommand()
      : CheckingCommand("merge", "Join the results of check --shard into one report",
                        {Uses::kMetastore, Uses::kFiles, Uses::kReport, Uses::kSql}, false) {
    using enum Trait;
    options.Add({"parts", "", "The JSON report of each shard", {kRequired, kPath}}, paths_);
  }

  Result<ExitCode> Run() override {
    std::vector<ShardPart> parts;
    for (const std::string& path : paths_) {
      HM_ASSIGN(const std::string text, ReadTextFile(path));
      HM_ASSIGN(parts.emplace_back(), ShardPart::FromReport(path, text));
    }
    HM_TRY(CheckPartsAreWhole(parts));
    HM_TRY(TakeQuestion(parts[0].json["question"]));
    HM_TRY(options.Import(parts[0].json["places"], true));
    return CheckAndConclude([&](const Session&) -> Result<std::vector<ShardPart>> { return std::move(parts); });
  }

 private:
  Strings paths_;
};

}  // namespace

std::unique_ptr<Command> MakeMergeCommand() { return std::make_unique<MergeCommand>(); }

}  // namespace hivemend
