#include "cli/checking_command.h"
#include "cli/spark/tasks.h"

namespace hivemend {

namespace {

class CheckCommand : public CheckingCommand {
 public:
  CheckCommand()
      : CheckingCommand(
            "check", "Find where metastore, files and engines disagree",
            {Uses::kMetastore, Uses::kFiles, Uses::kEngines, Uses::kReport, Uses::kScan, Uses::kSql, Uses::kHistory},
            true) {
    options.At("no-cache").Drop(Trait::kHidden);
    options.Add({.names = "--shard",
                 .shape = "I/N",
                 .help = "Do one of N shares of the work, for `merge`",
                 .group = "On a cluster"},
                shard_);
    options.Add(
        {"--forget-history", "", "Take the files of the tables named to be in their present column order, from now on"},
        forgets_history);
    options.Add({"--changed-only",
                 "",
                 "List only the partitions whose directories have a new time since the last check. It misses appends",
                 {Trait::kInFile, Trait::kNegatable}},
                changed_only);
    spark_.AddTo(options, "check the shards");
  }

  Result<ExitCode> Run() override {
    if (shard_.empty() && !spark_.is_chosen) return CheckAndConclude(nullptr);
    if (spark_.is_chosen && changed_only)
      return Invalid("--changed-only rests on the cache, which executors do not have");
    if (shard_.empty())
      return CheckAndConclude(
          [&](const Session& session) { return RunShardsOnSpark(*this, spark_, Question(), session); });
    if (spark_.is_chosen) return Invalid("--runner spark makes its own shards, so leave out --shard");
    HM_ASSIGN(const Report report, CheckOneShard(shard_));
    if (output.format.empty() && !output.Wants("html") && !output.Wants("sarif")) output.format = "json";
    return Conclude(report);
  }

 private:
  std::string shard_;
  SparkOptions spark_;
};

}  // namespace

std::unique_ptr<Command> MakeCheckCommand() { return std::make_unique<CheckCommand>(); }

}  // namespace hivemend
