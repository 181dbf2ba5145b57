#include "operations/diff.h"

#include "cli/command.h"
#include "report/difference_report.h"

namespace hivemend {

namespace {

class DiffCommand : public Command {
 public:
  DiffCommand()
      : Command("diff", "Show what differs between two metastores, and which changes are harmful",
                {Uses::kReport, Uses::kConnecting}) {
    using enum Trait;
    for (const char* shown : {"engine", "set"}) options.At(shown).Drop(kHidden);
    options.Add({.names = "old", .help = "As for -m", .traits = {kRequired, kPath}, .endings = {".sql", ".gz"}},
                request_.old_metastore);
    options.Add({.names = "new", .help = "As for -m", .traits = {kRequired, kPath}, .endings = {".sql", ".gz"}},
                request_.new_metastore);
    options.Add({"tables", "", "DB or DB.TABLE, with globs; none is everything"}, request_.tables);
  }

  Result<ExitCode> Run() override {
    request_.engines = scan.engines;
    request_.switches = scan.switches;
    HM_ASSIGN(const Differences differences, RunDiff(connection.site, request_));
    HM_TRY(output.Emit([&] { return ToJson(differences); }, [&](Page& page) { WriteDifferences(page, differences); }));
    if (!differences.changes.empty()) return ExitCode::kFindings;
    return differences.is_complete ? ExitCode::kClean : ExitCode::kIncomplete;
  }

 private:
  DiffRequest request_;
};

}  // namespace

std::unique_ptr<Command> MakeDiffCommand() { return std::make_unique<DiffCommand>(); }

}  // namespace hivemend
