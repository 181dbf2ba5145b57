#include "operations/snapshot.h"

#include "base/unicode.h"
#include "base/wording.h"
#include "cli/command.h"

namespace hivemend {

namespace {

class SnapshotCommand : public Command {
 public:
  SnapshotCommand()
      : Command("snapshot", "Save the metastore as a SQLite file, which opens at once",
                {Uses::kMetastore, Uses::kFiles}) {
    options.At("output").spec.traits.push_back(Trait::kRequired);
    AddDepthOption("footers also saves the files' schemas, for preview; the default with --map", Depth::kFooters,
                   {Trait::kInFile});
  }

  Result<ExitCode> Run() override {
    HM_ASSIGN(const SnapshotResult result, RunSnapshot(connection, {scan, output.path}, terminal));
    Notify(fmt::format("Saved the metastore{} to {}{}.\n", result.has_files ? " and its files' schemas" : "",
                       Printable(output.path), result.gaps.empty() ? "" : Printable(", but " + Listed(result.gaps))));
    return result.gaps.empty() ? ExitCode::kClean : ExitCode::kIncomplete;
  }
};

}  // namespace

std::unique_ptr<Command> MakeSnapshotCommand() { return std::make_unique<SnapshotCommand>(); }

}  // namespace hivemend
