#include "operations/history.h"

#include "cli/command.h"
#include "report/history.h"

namespace hivemend {

namespace {

class HistoryCommand : public Command {
 public:
  HistoryCommand()
      : Command("history", "List the runs, or show one; as Markdown, its change ticket",
                {Uses::kMetastore, Uses::kFiles, Uses::kReport, Uses::kScan}) {
    options.At("format").spec.choices.emplace_back("markdown");
    options.Add({"run", "", "A run's id, or `last`"}, run_);
  }

  Result<ExitCode> Run() override {
    if (output.format.empty() && output.path.ends_with(".md")) output.format = "markdown";
    HM_TRY(run_.empty() ? ShowRuns() : ShowRun());
    return ExitCode::kClean;
  }

 private:
  Status ShowRuns() const {
    HM_ASSIGN(const RunList list, ListRuns(connection));
    if (output.Wants("markdown")) return output.Write(RunsAsMarkdown(list.runs));
    const auto as_json = [&] {
      Json::Array runs;
      for (const RunRecord& run : list.runs) runs.push_back(ToJson(run));
      return Json(Json::Object{{"format_version", 1}, {"runs", std::move(runs)}});
    };
    return output.Emit(as_json, [&](Page& page) {
      list.runs.empty() ? page.Line({"No runs in " + list.journal}) : WriteRuns(page, list.runs);
    });
  }

  Status ShowRun() {
    HM_ASSIGN(const RunHistory history, ReadRunHistory(connection, {run_, scan.samples}, terminal));
    if (output.Wants("markdown")) return output.Write(TicketOf(history));
    return output.Emit([&] { return ToJson(history); }, [&](Page& page) { WriteHistory(page, history); });
  }

  std::string run_;
};

}  // namespace

std::unique_ptr<Command> MakeHistoryCommand() { return std::make_unique<HistoryCommand>(); }

}  // namespace hivemend
