#include "cli/options/parsing.h"

#include <CLI/CLI.hpp>

#include "base/wording.h"
#include "cli/options/configuration.h"

namespace hivemend {

namespace {

std::string NamesForParser(const Option& option) {
  return option.Has(Trait::kNegatable) ? fmt::format("{},!--no-{}", option.spec.names, option.Name())
                                       : option.spec.names;
}

/// The library only cuts the command line into each option's words. Option::Set checks them.
const CLI::Option* Declare(CLI::App& app, const Option& option) {
  const OptionSpec& spec = option.spec;
  const bool is_flag = option.target.takes == Target::Takes::kNothing;
  CLI::Option* declared = is_flag ? app.add_flag(NamesForParser(option), spec.help)
                                  : app.add_option(spec.names, CLI::callback_t(), spec.help);
  if (option.target.takes == Target::Takes::kMany) {
    // An option takes one word each time, so that it does not swallow the tables after it.
    declared->expected(1, -1)
        ->allow_extra_args(option.IsOperand())
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  }
  if (!is_flag) declared->type_name(spec.choices.empty() ? spec.shape : Join(spec.choices, "|"));
  return declared->required(option.Has(Trait::kRequired))->group(option.Has(Trait::kHidden) ? "" : spec.group);
}

struct Declared {
  Command* command;
  const CLI::App* app;
  std::vector<std::pair<Option*, const CLI::Option*>> options;
};

/// Declaring every option of every command would take as long as the rest of a start.
Declared Declare(CLI::App& top, Command& command, const Strings& typed) {
  const std::vector<std::string_view> words = Split(command.name, ' ');
  CLI::App* parent = words.size() == 1 ? &top : top.get_subcommand_no_throw(std::string(words[0]));
  if (parent == nullptr) parent = top.add_subcommand(std::string(words[0]), kPlanHelp)->require_subcommand(1);
  CLI::App* app = parent->add_subcommand(std::string(words.back()), command.help);
  if (command.is_hidden) app->group("");
  Declared declared{&command, app};
  if (!Contains(typed, words.back())) return declared;
  for (Option& option : command.options.all()) {
    if (!option.Has(Trait::kNotTyped)) declared.options.emplace_back(&option, Declare(*app, option));
  }
  return declared;
}

/// It sets all that it can, and gives the first failure.
Status SetOptions(const Declared& declared, const Commands& commands) {
  Status first;
  for (const auto& [option, parsed] : declared.options) {
    if (const Status set = option->Set(parsed->results()); first) first = set;
  }
  const Status configured = ApplyConfiguration(*declared.command, commands);
  return first ? configured : first;
}

Strings CommandsOf(const CLI::App& app) {
  Strings commands;
  for (const CLI::App* command : app.get_subcommands({})) {
    if (!command->get_group().empty()) commands.push_back(command->get_name());
  }
  return commands;
}

std::string WhyRefused(const CLI::App& app, const Strings& words, const CLI::ParseError& error) {
  const CLI::App* command = app.get_subcommand_no_throw(words[0]);
  if (command == nullptr && words[0].starts_with('-')) return "the command comes first, then its options";
  if (command == nullptr) return NoSuch("command", words[0], CommandsOf(app));
  const Strings kinds = CommandsOf(*command);
  if (kinds.empty() || (words.size() > 1 && Contains(kinds, words[1]))) return error.what();
  return fmt::format("after `{}` comes one of {}", words[0], Join(kinds, ", "));
}

}  // namespace

std::variant<Command*, ExitCode> ParseCommandLine(const Commands& commands, int count, const char* const* values) {
  CLI::App app(kProgramHelp, "hivemend");
  app.set_version_flag("--version", "hivemend " HIVEMEND_VERSION);
  app.require_subcommand(1);
  app.footer("Exit codes: 0 clean, 1 findings or a refusal, 2 could not run, 3 something could not be checked.");
  const Strings typed(values + 1, values + count);
  std::vector<Declared> declared;
  for (const std::unique_ptr<Command>& command : commands) declared.push_back(Declare(app, *command, typed));

  std::string refusal;
  try {
    app.parse(count, values);
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() == 0) return static_cast<ExitCode>(app.exit(error));
    if (count < 2) {
      Notify(app.help());
      return ExitCode::kCouldNotRun;
    }
    refusal = WhyRefused(app, typed, error);
  }
  const auto chosen = std::ranges::find_if(declared, [](const Declared& each) { return each.app->parsed(); });
  if (chosen != declared.end()) {
    const Status set = SetOptions(*chosen, commands);
    if (set && refusal.empty()) return chosen->command;
    chosen->command->NoteRefusal();
    if (refusal.empty()) refusal = set.error().message;
  }
  Complain(refusal);
  Notify("Run with --help for more.\n");
  return ExitCode::kCouldNotRun;
}

}  // namespace hivemend
