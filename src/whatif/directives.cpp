#include "whatif/directives.h"

#include "rules/registry.h"
#include "whatif/preview.h"

namespace hivemend {
namespace {

/// After the first rule, words that are none are the writer's reason.
Status Check(const Directive& directive) {
  if (directive.verb == "var") {
    const bool assigns = !directive.words.empty() && std::ranges::all_of(directive.words, [](const std::string& word) {
      return word.contains('=');
    });
    return assigns ? Status() : Invalid("expected hivemend:var NAME=VALUE");
  }
  if (directive.verb != "ignore" && directive.verb != "as")
    return Invalid("expected hivemend:ignore RULE, hivemend:as ENGINE or hivemend:var NAME=VALUE");
  if (directive.words.empty()) return Invalid("it names no {}", directive.verb == "as" ? "engine" : "rule");
  if (directive.verb == "as") return CheckRunner(Lower(directive.words[0]));
  if (directive.words[0] != kNotChecked) HM_TRY(FindRule(directive.words[0]));
  return {};
}

}  // namespace

std::vector<NotChecked> FaultyDirectives(const Statement& statement, const Script& script) {
  std::vector<NotChecked> faults;
  for (const Directive& directive : statement.directives) {
    if (const Status sound = Check(directive); !sound)
      faults.push_back(
          {.reason = "this comment does nothing: " + sound.error().message, .place = script.PlaceOf(directive.at)});
  }
  return faults;
}

}  // namespace hivemend
