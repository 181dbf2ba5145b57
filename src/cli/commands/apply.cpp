#include "operations/apply.h"

#include "cli/spark/tasks.h"
#include "cli/writing_command.h"
#include "operations/state_directory.h"

namespace hivemend {

namespace {

class ApplyCommand : public WritingCommand {
 public:
  ApplyCommand() : WritingCommand("apply", "Carry out a plan, or resume it") {
    using enum Trait;
    options.Add({"plan", "", "A file that `plan -o` saved", {kRequired, kPath}}, path_);
    options.Add({"--hash", "HEX", "Refuse any plan but the approved one, whose hash starts with this"}, hash_);
    options.Add({"--copy-only", "", "Write and verify a rewrite's copies, which needs no --offline, and stop"},
                write.options.copies_only);
    options.Add({"--quiet-for", "SPAN", "Refuse a table that was written within this span, such as 30m", {kInFile}},
                Target::SpanIn(write.options.quiet_seconds));
    AddRunOptions();
    spark_.AddTo(options, "write a rewrite's copies");
  }

  Result<ExitCode> Run() override {
    const Result<PlanFile> file = LoadPlan(path_);
    if (!file) {
      NoteRefusal();
      return std::unexpected(file.error());
    }
    if (spark_.is_chosen)
      write.copy_service = [this](const Plan& plan, const std::optional<std::string>& sandbox) {
        return CopiesOnSpark(*this, spark_, plan, sandbox);
      };
    HM_ASSIGN(RunReport report, RunApply(connection, *file, {write, hash_}, terminal));
    if (!report.dry_run && !report.run.id.empty() && report.run.status != run_status::kRefused)
      AddWaysBack(file->plan, report);
    return ConcludeRun(report);
  }

  void NoteRefusal() override {
    if (!write.dry_run) NoteApply(connection, "");
  }

 private:
  void AddWaysBack(const Plan& plan, RunReport& report) const {
    const std::string same = ConnectionAndStateText() + OptionText("--sandbox", {write.sandbox});
    report.advice.push_back(fmt::format("To undo: hivemend undo {}{}{}", report.run.id,
                                        write.is_offline && plan.ChangesFiles() ? " --offline" : "", same));
    if (plan.Quarantined().files > 0 && !write.options.copies_only)
      report.advice.push_back(fmt::format("To empty the quarantine later: hivemend purge {}{}", report.run.id, same));
  }

  std::string path_;
  std::string hash_;
  SparkOptions spark_;
};

}  // namespace

std::unique_ptr<Command> MakeApplyCommand() { return std::make_unique<ApplyCommand>(); }

}  // namespace hivemend
