#include "operations/read.h"

#include "cli/command.h"
#include "report/data_text.h"
#include "report/report_json.h"

namespace hivemend {

namespace {

class ReadCommand : public Command {
 public:
  ReadCommand()
      : Command("read", "Show what SELECT * would return in one engine",
                {Uses::kMetastore, Uses::kFiles, Uses::kEngines, Uses::kReport}) {
    AddTableOperand();
    options.Add({"--limit", "N", "Rows to show; 20 by default, 0 for all"},
                Target::WholeIn(request_.limit, 0, INT64_MAX));
    options.Add(
        {"--columns", "A,B,C", "Select only these, which can succeed where SELECT * fails", {Trait::kCommaList}},
        request_.columns);
    options.Add({"--where", "COLUMN=VALUE", "Keep the rows in which the column has this value"}, request_.where);
  }

  Result<ExitCode> Run() override {
    request_.scan = scan;
    HM_ASSIGN(const ReadResult result, RunRead(connection, request_, terminal));
    Json json = ToJson(result.answer);
    if (!result.engine.tested) json.Set("untested", true);
    std::string title = result.engine.name + (result.engine.tested ? "" : " (modelled from source and untested)");
    for (const auto& [setting, source] : result.setting_sources) {
      if (source != "--set") title += fmt::format(", with {} from {}", setting.substr(setting.find(':') + 1), source);
    }
    for (const Caveat& caveat : result.caveats) Complain(caveat.reason);
    HM_TRY(output.Emit([&] { return json; }, [&](Page& page) { WriteAnswer(page, json, title); }));
    return ExitCode::kClean;
  }

 private:
  ReadRequest request_;
};

}  // namespace

std::unique_ptr<Command> MakeReadCommand() { return std::make_unique<ReadCommand>(); }

}  // namespace hivemend
