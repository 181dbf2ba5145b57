#include "operations/rehearse.h"

#include "cli/command.h"
#include "operations/planned_session.h"
#include "report/rehearsal_report.h"

namespace hivemend {

namespace {

class RehearseCommand : public Command {
 public:
  RehearseCommand()
      : Command("rehearse", "Run a plan on a copy of the metastore and some partitions",
                {Uses::kMetastore, Uses::kFiles, Uses::kReport, Uses::kScan}) {
    using enum Trait;
    options.At("partition").Drop(Trait::kInFile);
    options.At("partition").Drop(kHidden);
    options.Add({"plan", "", "A file that `plan -o` saved", {kRequired, kPath}}, path_);
    options.Add({"--into", "DIR", "A new or empty local directory for the copy", {kRequired}}, directory_);
  }

  Result<ExitCode> Run() override {
    HM_ASSIGN(PlanFile file, LoadPlan(path_));
    HM_ASSIGN(const RehearsalReport report,
              RunRehearsal(connection, std::move(file.plan), {directory_, scan.partitions, scan.samples}, terminal));
    const std::string to_copy =
        options.Text(Trait::kInHints, {{"metastore", {report.metastore}}, {"map", report.mappings}});
    HM_TRY(output.Emit([&] { return ToJson(report); }, [&](Page& page) { WriteRehearsal(page, report, to_copy); }));
    return report.run.succeeded ? ExitCode::kClean : ExitCode::kFindings;
  }

 private:
  std::string path_;
  std::string directory_;
};

}  // namespace

std::unique_ptr<Command> MakeRehearseCommand() { return std::make_unique<RehearseCommand>(); }

}  // namespace hivemend
