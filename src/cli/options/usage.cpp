#include "cli/options/usage.h"

#include <algorithm>
#include <ranges>

#include "cli/options/parsing.h"

namespace hivemend {

namespace {

Usage::Option DescribeOption(const Option& option) {
  const OptionSpec& spec = option.spec;
  Usage::Option described{
      .names = option.IsOperand() ? Strings{Upper(spec.names)} : std::ranges::to<Strings>(Split(spec.names, ',')),
      .about = spec.help,
      .choices = spec.choices.empty() ? spec.suggestions : spec.choices,
      .is_required = option.Has(Trait::kRequired),
      .repeats = option.target.takes == Target::Takes::kMany};
  if (option.Has(Trait::kNegatable)) described.names.push_back("--no-" + option.Name());
  if (option.target.takes != Target::Takes::kNothing)
    described.value = !spec.choices.empty() ? Join(spec.choices, "|") : spec.shape.empty() ? "TEXT" : spec.shape;
  return described;
}

Usage DescribeCommand(const Command& command) {
  Usage usage{
      .name = command.name, .about = command.help, .options = {{{"-h", "--help"}, "Print this help message and exit"}}};
  for (const Option& option : command.options.all()) {
    if (!option.Has(Trait::kHidden) && !option.Has(Trait::kNotTyped))
      (option.IsOperand() ? usage.operands : usage.options).push_back(DescribeOption(option));
  }
  return usage;
}

void AddUsages(const Usage& usage, std::vector<Usage>& usages) {
  usages.push_back(usage);
  for (const Usage& command : usage.commands) AddUsages(command, usages);
}

}  // namespace

std::vector<Usage> EveryUsage() {
  Usage program{.about = kProgramHelp,
                .options = {{{"-h", "--help"}, "Print this help message and exit"},
                            {{"--version"}, "Print the version and exit"}}};
  for (const std::unique_ptr<Command>& command : AllCommands()) {
    if (command->is_hidden) continue;
    const std::string first_word(Split(command->name, ' ')[0]);
    const bool is_nested = first_word != command->name;
    if (is_nested && program.commands.back().name != first_word) program.commands.push_back({first_word, kPlanHelp});
    (is_nested ? program.commands.back() : program).commands.push_back(DescribeCommand(*command));
  }
  std::vector<Usage> usages;
  AddUsages(program, usages);
  return usages;
}

}  // namespace hivemend
