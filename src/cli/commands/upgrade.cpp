#include "operations/upgrade/upgrade.h"

#include "cli/command.h"
#include "report/upgrade_report.h"

namespace hivemend {
namespace {

class UpgradeCommand : public Command {
 public:
  UpgradeCommand()
      : Command("upgrade", "List the tables whose answers change with other engines",
                {Uses::kMetastore, Uses::kFiles, Uses::kEngines, Uses::kReport, Uses::kScan}) {
    options.At("format").spec.choices = {"text", "json", "html"};
    for (const char* unused : {"engine", "samples"}) options.At(unused).spec.traits.push_back(Trait::kHidden);
    // The suggested commands name the engines of both sides.
    for (const char* replaced : {"engine", "set"}) options.At(replaced).Drop(Trait::kInHints);
    options.Add({"tables", "", "DB or DB.TABLE, with globs; none is everything"}, scan.tables);
    AddSide("--from", "today", request_.from);
    AddSide("--to", "afterwards", request_.to);
    options.Add(
        {"--depth", "", "Compare the first rows of each kind of file, or all data", {}, {"footers", "data"}, "footers"},
        Target::Choice([this](const std::string& depth) { scan.depth = DepthNamed(depth); }));
  }

  Result<ExitCode> Run() override {
    if (request_.from.engines.empty() || request_.to.engines.empty())
      return Invalid("name the engines before and after, as in --from spark-2.4 --to spark-3.5");
    request_.scan = scan;
    HM_ASSIGN(const UpgradeReport report, RunUpgrade(connection, request_, terminal));
    const std::string hints = output.Wants("html") ? ConnectionFromAnywhere() : ConnectionAndStateText();
    HM_TRY(output.Wants("html") ? output.Write(UpgradeHtml(report, hints))
                                : output.Emit([&] { return ToJson(report, hints); },
                                              [&](Page& page) { WriteUpgrade(page, report, hints); }));
    if (!report.changes.empty()) return ExitCode::kFindings;
    return report.unknown.empty() ? ExitCode::kClean : ExitCode::kIncomplete;
  }

 private:
  void AddSide(const std::string& option, const std::string& when, UpgradeRequest::Side& side) {
    options.Add({.names = option,
                 .shape = "E[,E]",
                 .help = "The engines that read the tables " + when,
                 .traits = {Trait::kCommaList},
                 .suggestions = EngineNames()},
                side.engines);
    options.Add({option + "-set", "E:KEY=VALUE", "As --set, but only " + when}, side.switches);
  }

  UpgradeRequest request_;
};

}  // namespace

std::unique_ptr<Command> MakeUpgradeCommand() { return std::make_unique<UpgradeCommand>(); }

}  // namespace hivemend
