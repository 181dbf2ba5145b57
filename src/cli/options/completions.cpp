#include <fmt/format.h>

#include <map>

#include "base/wording.h"
#include "cli/options/usage.h"

namespace hivemend {
namespace {

// It needs no bash-completion package. Where it offers nothing, bash offers files.
constexpr std::string_view kBashScript = R"bash(_hivemend() {
  local word=${COMP_WORDS[COMP_CWORD]} last=${COMP_WORDS[COMP_CWORD-1]} command= words= said=
  ((COMP_CWORD > 1)) && command=${COMP_WORDS[1]}
  [[ $command == plan ]] && ((COMP_CWORD > 2)) && command="plan ${COMP_WORDS[2]}"
  [[ $word == *,* ]] && said=${word%,*},
  [[ $word == -* ]] && last=-
  case $command:$last in
THE_CASES  esac
  COMPREPLY=($(compgen -P "$said" -W "$words" -- "${word##*,}"))
}
complete -o default -F _hivemend hivemend
)bash";

std::string ZshFunction(const Usage& usage) {
  return "_hivemend" + (usage.name.empty() ? "" : "_" + ReplaceAll(usage.name, " ", "_"));
}

std::string ZshText(std::string_view text) {
  std::string escaped;
  for (const char c : text) escaped += std::string_view("[]:\\$`").contains(c) ? std::string{'\\', c} : std::string{c};
  return escaped;
}

std::string ZshValue(const Usage::Option& option) {
  if (option.value.empty()) return "";
  const std::string words = Join(option.choices, " ");
  const bool is_list = option.repeats && !words.empty();
  return fmt::format(":{}:{}", ZshText(option.value),
                     is_list         ? "_sequence compadd - " + words
                     : words.empty() ? "_files"
                                     : "(" + words + ")");
}

std::string ZshBody(const Usage& usage) {
  if (!usage.commands.empty()) {
    Strings commands;
    commands.reserve(usage.commands.size());
    for (const Usage& command : usage.commands)
      commands.push_back(ShellQuoted(command.LastWord() + ":" + command.about));
    return fmt::format(
        "  local -a names=(\n    {0}\n  )\n"
        "  if ((CURRENT == 2)); then\n    _describe command names\n"
        "  elif (($+functions[{1}_$words[2]])); then\n    shift words && ((CURRENT--)) && {1}_$words[1]\n  fi\n",
        Join(commands, "\n    "), ZshFunction(usage));
  }
  Strings specifications;
  for (const Usage::Option& option : usage.options) {
    for (const std::string& name : option.names)
      specifications.push_back(ShellQuoted(
          fmt::format("{}{}[{}]{}", option.repeats ? "*" : "", name, ZshText(option.about), ZshValue(option))));
  }
  for (const Usage::Option& operand : usage.operands)
    specifications.push_back(ShellQuoted((operand.repeats ? "*" : "") + ZshValue(operand)));
  return "  _arguments \\\n    " + Join(specifications, " \\\n    ") + "\n";
}

}  // namespace

std::string BashCompletions(const std::vector<Usage>& usages) {
  std::map<Strings, Strings> occasions;  // By the words that they call for.
  for (const Usage& usage : usages) {
    const auto offer = [&](const std::string& after, const Strings& words) {
      if (!words.empty()) occasions[words].push_back(ShellQuoted(usage.name + ":") + after);
    };
    Strings options;
    for (const Usage::Option& option : usage.options) {
      options.append_range(option.names);
      offer(option.names.back(), option.choices);
    }
    offer("-", options);
    Strings commands;
    commands.reserve(usage.commands.size());
    for (const Usage& command : usage.commands) commands.push_back(command.LastWord());
    offer("*[^-]", commands);
    if (!usage.operands.empty()) offer(usage.LastWord(), usage.operands[0].choices);
  }
  std::string cases;
  for (const auto& [words, patterns] : occasions)
    cases += fmt::format("    {}) words={} ;;\n", Join(patterns, " | "), ShellQuoted(Join(words, " ")));
  return ReplaceAll(kBashScript, "THE_CASES", cases);
}

std::string ZshCompletions(const std::vector<Usage>& usages) {
  std::string script = "#compdef hivemend\n";
  for (const Usage& usage : usages) script += fmt::format("\n{}() {{\n{}}}\n", ZshFunction(usage), ZshBody(usage));
  return script + "\n_hivemend \"$@\"\n";
}

}  // namespace hivemend
