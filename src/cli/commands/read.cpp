#include "cli/commands/commands.h"
#include "cli/output.h"
#include "cli/session.h"
#include "report/data_text.h"
#include "report/report_json.h"
#include "scan/engine_read.h"

namespace hivemend {

Result<ExitCode> ReadCommand(const Arguments& arguments) {
  if (arguments.engines.size() != 1)
    return Invalid("read answers for one engine: give --engine E, as `hivemend engines` lists them");
  HM_ASSIGN(const Session session, Session::Open(arguments));
  HM_ASSIGN(const TableOutline* const outline, session.warehouse->Find(arguments.subjects[0]));
  HM_TRY(session.CheckFilter({outline}));
  HM_ASSIGN(const Table table, session.warehouse->catalog().ReadTable(*outline));
  const EngineProfile& engine = session.rules.engines[0];
  HM_ASSIGN(const Answer answer,
            ReadAsEngine(*session.warehouse, table, engine, {session.scan.filter, arguments.rows.value_or(20)}));
  Json json = ToJson(answer);
  if (!engine.tested) json.Set("untested", true);
  std::string title = engine.name + (engine.tested ? "" : " (modelled from source and untested)");
  for (const auto& [setting, source] : session.switch_sources) {
    if (source != "--set") title += fmt::format(", with {} from {}", setting.substr(setting.find(':') + 1), source);
  }
  for (const Caveat& caveat : session.caveats) {
    if (caveat.rule.empty()) Complain(caveat.reason);
  }
  HM_TRY(Emit(arguments, [&] { return json; }, [&](Page& page) { WriteAnswer(page, json, title); }));
  return ExitCode::kClean;
}

}  // namespace hivemend
