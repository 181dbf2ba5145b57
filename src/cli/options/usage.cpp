#include "cli/options/usage.h"

#include <CLI/CLI.hpp>

#include "cli/options/definitions.h"
#include "rules/registry.h"

namespace hivemend {
namespace {

/// CLI11 spells a type with choices as "TEXT:{a,b}".
Strings ChoicesOf(const CLI::Option& option) {
  Strings choices;
  const std::string& name = option.get_single_name();
  const std::string type = option.get_type_name();
  if (name == "engine" || name == "as") {
    for (const EngineProfile& engine : KnownEngines()) choices.push_back(engine.name);
  } else if (name == "rule" || name == "skip-rule") {
    for (const Rule* rule : AllRules()) choices.emplace_back(rule->name);
  } else if (const std::size_t open = type.find('{'); open != std::string::npos) {
    const std::string listed = type.substr(open + 1, type.find('}') - open - 1);
    for (const std::string_view choice : Split(listed, ',')) choices.emplace_back(choice);
  }
  return choices;
}

Usage::Option DescribeOption(const CLI::Option& option) {
  Usage::Option described{.about = option.get_description(),
                          .choices = ChoicesOf(option),
                          .is_required = option.get_required(),
                          .repeats = option.get_expected_max() > 1};
  for (const std::string& name : option.get_snames()) described.names.push_back("-" + name);
  for (const std::string& name : option.get_lnames()) described.names.push_back("--" + name);
  if (option.get_positional()) described.names = {Upper(option.get_name())};
  if (option.get_items_expected_max() == 0) return described;
  const std::string type = option.get_type_name();
  described.value = type.contains('{') ? Join(described.choices, "|") : type.starts_with("INT") ? "N" : type;
  return described;
}

Usage DescribeCommand(const CLI::App& app, const std::string& name) {
  Usage usage{name, app.get_description()};
  for (const CLI::Option* option : app.get_options()) {
    if (!option->get_group().empty())
      (option->get_positional() ? usage.operands : usage.options).push_back(DescribeOption(*option));
  }
  for (const CLI::App* command : app.get_subcommands({})) {
    if (!command->get_group().empty())
      usage.commands.push_back(DescribeCommand(*command, std::string(Trim(name + " " + command->get_name()))));
  }
  return usage;
}

void AddUsages(const Usage& usage, std::vector<Usage>& usages) {
  usages.push_back(usage);
  for (const Usage& command : usage.commands) AddUsages(command, usages);
}

}  // namespace

std::vector<Usage> EveryUsage() {
  Arguments unused;
  CLI::App app;
  DefineCommandLine(app, unused);
  std::vector<Usage> usages;
  AddUsages(DescribeCommand(app, ""), usages);
  return usages;
}

}  // namespace hivemend
