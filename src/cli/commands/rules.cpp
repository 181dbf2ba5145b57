#include "cli/commands/commands.h"
#include "cli/output.h"
#include "rules/registry.h"

namespace hivemend {
namespace {

/// Markdown's links count from the rule's own page.
std::string ForTerminal(std::string_view manual) {
  return ReplaceAll(ReplaceAll(Trim(manual), "**", ""), "](../", "] (docs/");
}

}  // namespace

Result<ExitCode> RulesCommand(const Arguments& arguments) {
  HM_ASSIGN(const Rules rules, SelectRules(arguments.subjects, {}));
  const auto as_json = [&] {
    Json::Array list;
    for (const Rule* rule : rules) {
      list.emplace_back(Json::Object{{"id", rule->name}, {"summary", rule->summary}, {"manual", Trim(rule->manual)}});
    }
    return Json(Json::Object{{"format_version", 1}, {"rules", std::move(list)}});
  };
  HM_TRY(Emit(arguments, as_json, [&](Page& page) {
    std::vector<Spans> rows;
    for (const Rule* rule : rules)
      rows.push_back({{std::string(rule->name), Style::kBold}, std::string(rule->summary)});
    page.Grid(rows, 0);
    if (arguments.subjects.empty()) return;
    page.Line();
    const std::string manual = ForTerminal(rules[0]->manual);
    for (const std::string_view line : Split(manual, '\n')) page.Line({std::string(line)});
  }));
  return ExitCode::kClean;
}

}  // namespace hivemend
