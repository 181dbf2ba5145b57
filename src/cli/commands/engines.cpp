#include "cli/command.h"
#include "engines/description.h"

namespace hivemend {

namespace {

class EnginesCommand : public Command {
 public:
  EnginesCommand() : Command("engines", "List the engines and how each reads", {Uses::kReport}) {
    reads_configuration = false;
    output.readers = Readers::kAsUsual;
  }

  Result<ExitCode> Run() override {
    Json::Array engines;
    for (const EngineProfile& engine : KnownEngines()) engines.push_back(DescribeEngine(engine));
    const auto as_json = [&] { return Json(Json::Object{{"format_version", 1}, {"engines", engines}}); };
    HM_TRY(output.Emit(as_json, [&](Page& page) {
      for (const Json& engine : engines) {
        page.Line({{engine["name"].AsString(), Style::kBold},
                   engine["tested"].AsBool() ? "" : " (modelled from source and untested)"});
        std::vector<Spans> rows;
        for (const auto& [aspect, behaviour] : engine["behaviour"].Members())
          rows.push_back({{aspect, Style::kDim}, Words(behaviour)});
        rows.push_back({{"Settings", Style::kDim}, Words(engine["switches"])});
        page.Grid(rows);
        page.Line();
      }
    }));
    return ExitCode::kClean;
  }
};

}  // namespace

std::unique_ptr<Command> MakeEnginesCommand() { return std::make_unique<EnginesCommand>(); }

}  // namespace hivemend
