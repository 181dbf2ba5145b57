#include "cli/commands/commands.h"
#include "cli/output.h"
#include "engines/description.h"

namespace hivemend {

Result<ExitCode> EnginesCommand(const Arguments& arguments) {
  Json::Array engines;
  for (const EngineProfile& engine : KnownEngines()) engines.push_back(DescribeEngine(engine));
  const auto as_json = [&] { return Json(Json::Object{{"format_version", 1}, {"engines", engines}}); };
  HM_TRY(Emit(arguments, as_json, [&](Page& page) {
    for (const Json& engine : engines) {
      page.Line({{engine["name"].AsString(), Style::kBold},
                 engine["tested"].AsBool() ? "" : " (modelled from source and untested)"});
      std::vector<Spans> rows;
      for (const auto& [aspect, behaviour] : engine["behaviour"].Members())
        rows.push_back({{aspect, Style::kDim}, Words(behaviour)});
      rows.push_back({{"Switches", Style::kDim}, Words(engine["switches"])});
      page.Grid(rows);
      page.Line();
    }
  }));
  return ExitCode::kClean;
}

}  // namespace hivemend
