// The SQL parser, the lineage, the fixes and the preview.

#include "targets.h"
#include "whatif/empty_warehouse.h"
#include "whatif/preview.h"

namespace hivemend {

void FuzzSql(std::string_view bytes) {
  const Result<Script> script = Script::Decode("input", std::string(bytes));
  if (!script) return;
  Require(script->Edited({}) == bytes);
  std::vector<ParsedScript> scripts{ParsedScript::From(*script, {{"x", "t"}})};
  const char* const host = std::array{"job.sh", "job.py", "job.scala"}.at(bytes.size() % 3);
  scripts.push_back(ParsedScript::From(Script::Decode(host, std::string(bytes)).value(), {}));
  static const RuleOptions options{
      {FindEngine("hive-2.3").value(), FindEngine("spark-3.5").value(), FindEngine("trino-434").value()}};
  const EmptyWarehouse warehouse("2.3.0");
  Lineage lineage;
  lineage.AddScript(scripts[0]);
  Report report;
  Preview({.warehouse_view = &warehouse,
           .rules = AllRules(),
           .options_for = [](const std::string&) { return options; },
           .runner = "hive-2.3",
           .show_tables = true},
          scripts, lineage, report);
  std::vector<Edit> edits;
  for (const Finding& finding : report.findings) edits.append_range(finding.fix);
  static_cast<void>(script->Edited(edits));
}

}  // namespace hivemend
