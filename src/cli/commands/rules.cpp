#include "cli/command.h"
#include "rules/registry.h"

namespace hivemend {

namespace {

/// Markdown's links count from the rule's own page.
std::string ForTerminal(std::string_view manual) {
  return ReplaceAll(ReplaceAll(Trim(manual), "**", ""), "](../", "] (docs/");
}

class RulesCommand : public Command {
 public:
  RulesCommand() : Command("rules", "List the rules, or explain one", {Uses::kReport}) {
    reads_configuration = false;
    output.readers = Readers::kAsUsual;
    options.Add({.names = "rule", .help = "A rule's name", .suggestions = RuleNames()}, Target::Single(names_));
  }

  Result<ExitCode> Run() override {
    HM_ASSIGN(const Rules chosen, SelectRules(names_, {}));
    const auto as_json = [&] {
      Json::Array list;
      for (const Rule* rule : chosen) {
        list.emplace_back(Json::Object{{"id", rule->name}, {"summary", rule->summary}, {"manual", Trim(rule->manual)}});
      }
      return Json(Json::Object{{"format_version", 1}, {"rules", std::move(list)}});
    };
    HM_TRY(output.Emit(as_json, [&](Page& page) {
      std::vector<Spans> rows;
      for (const Rule* rule : chosen)
        rows.push_back({{std::string(rule->name), Style::kBold}, std::string(rule->summary)});
      page.Grid(rows, 0);
      if (names_.empty()) return;
      page.Line();
      const std::string manual = ForTerminal(chosen[0]->manual);
      for (const std::string_view line : Split(manual, '\n')) page.Line({std::string(line)});
    }));
    return ExitCode::kClean;
  }

 private:
  Strings names_;
};

}  // namespace

std::unique_ptr<Command> MakeRulesCommand() { return std::make_unique<RulesCommand>(); }

}  // namespace hivemend
