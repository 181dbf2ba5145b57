#include "report/plan_script.h"

#include "base/unicode.h"

namespace hivemend {

std::string ScriptOf(const Plan& plan, const Strings& statements, const Strings& rollback) {
  std::string script;
  // Some of Hive's shells look for semicolons and variables even in comments.
  const auto say = [&](const std::string& text) {
    script += "-- " + ReplaceAll(ReplaceAll(Printable(text), ";", ","), "${", "$ {") + "\n";
  };
  const auto set_aside = [&](const std::string& statement) { script += "--> " + Printable(statement) + ";\n"; };
  say(fmt::format("hivemend {}, for Hive {}. It has none of the checks of `hivemend apply`, so run it soon.",
                  plan.purpose, plan.hive_version));
  const StepIndex steps(plan);
  for (const PlannedTable& table : plan.tables) {
    for (const PlanStep* step : steps.Of(table.name))
      say(fmt::format("{}: {}. Safe because {}{}.", table.name, step->summary, step->evidence.why,
                      GradeWords(step->evidence.grade)));
    if (!table.offline.empty())
      say(fmt::format("{}: keep readers away meanwhile. Between the statements, {}.", table.name, table.offline));
    for (const std::string& caution : table.cautions) say(table.name + ": " + caution);
  }
  for (const Declined& each : plan.declined) say(fmt::format("{}: declined: {}", each.table, each.reason));
  if (statements.empty()) return script;
  script += '\n';
  for (const std::string& statement : statements) script += statement + ";\n";
  script += '\n';
  say(fmt::format("Verify: run these in {}, after refreshing their caches.", Join(plan.engines, ", ")));
  for (const PlannedTable& table : plan.tables) {
    for (const Verification& each : table.verifications) {
      set_aside(each.query);
      say("  expect " + each.expected);
    }
  }
  script += '\n';
  say("Rollback: remove the leading `-->` and run these. They do not restore statistics or grants.");
  for (const std::string& statement : rollback) set_aside(statement);
  return script;
}

}  // namespace hivemend
