#include "operations/purge.h"

#include <algorithm>

#include "cli/writing_command.h"
#include "report/purge_report.h"

namespace hivemend {

namespace {

class PurgeCommand : public WritingCommand {
 public:
  PurgeCommand()
      : WritingCommand("purge", "Delete for good what runs put into quarantine, and drop their backup tables") {
    using enum Trait;
    options.Add({"runs", "", "Runs' ids, or `last`", {kRequired}}, request_.runs);
    options.Add(
        {"--retention,--older-than", "SPAN", "Keep what was quarantined within this time; 14d by default", {kInFile}},
        Target::SpanIn(request_.options.retention));
    options.Add({"--allow-reused", "", "Also purge an orphan whose old location something now points to"},
                request_.options.allows_reused);
    options.Add({.names = "--also-metastore",
                 .shape = "WHERE",
                 .help = "The other metastores that own data there, in place of the plan's",
                 .traits = {kInFile, kPath},
                 .endings = {".sql", ".gz"}},
                request_.other_metastores);
  }

  Result<ExitCode> Run() override {
    request_.write = write;
    HM_ASSIGN(const std::optional<PurgeReport> report, RunPurge(connection, request_, terminal));
    if (!report) return ExitCode::kFindings;
    HM_TRY(output.Emit([&] { return ToJson(*report); }, [&](Page& page) { WritePurgeReport(page, *report); }));
    return std::ranges::all_of(report->purges, &std::string::empty, &Purge::reason) ? ExitCode::kClean
                                                                                    : ExitCode::kFindings;
  }

 private:
  PurgeRequest request_;
};

}  // namespace

std::unique_ptr<Command> MakePurgeCommand() { return std::make_unique<PurgeCommand>(); }

}  // namespace hivemend
