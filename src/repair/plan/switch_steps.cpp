#include "repair/plan/switch_steps.h"

#include "base/wording.h"
#include "repair/plan/rewrite_place.h"
#include "rules/table_case.h"

namespace hivemend {

std::string WhySwitchNeedsPause(const TablePlanner& planner, const Rewrite& rewrite) {
  const TableFacts& facts = planner.scanned;
  const Table& table = facts.table;
  if (rewrite.ChangesColumns()) return "a query could get the table's old columns with a partition's new files";
  if (planner.context.options.makes_backup_table) return "a backup table needs the old files moved";
  if (table.storage->stored_as_subdirectories) return "its skewed values have locations of their own";
  if (facts.split_path) return "its `path` is not its LOCATION";
  if (IsTrue(table.parameters, "projection.enabled") || IsTrue(table.parameters, "partition_projection.enabled"))
    return "its partitions are projected, so their locations are not read";
  std::string reason;
  TableCase(facts, planner.draft.options()).ForEachEngine(*table.storage, [&](const BindingContext& context) {
    if (table.IsPartitioned() && context.reading.discovers_partitions)
      reason = context.engine.name + " finds its partitions by their directories";
  });
  for (const std::string& name : table.IsPartitioned() ? rewrite.partitions : Strings()) {
    const std::string location = facts.LocationOf(NumberOf(facts, name));
    const std::string side = JoinPath(rewrite.Side(), name);
    if (!IsWithin(Location::Parse(location).ToString(), Location::Parse(rewrite.root).ToString()) ||
        rewrite.SideOf(location) != side)
      return fmt::format("partition {} has a location of its own", name);
  }
  return reason;
}

std::vector<PlanStep> SwitchSteps(const TablePlanner& planner, const Rewrite& rewrite, const PlanStep& cascade,
                                  PlanStep closing) {
  const TableFacts& facts = planner.scanned;
  std::map<std::string_view, const Change*> of_columns;
  for (const Change& change : cascade.changes) {
    for (const std::string& name : change.items) of_columns[name] = &change;
  }
  std::vector<Change> switches;
  for (const std::string& name : rewrite.partitions) {
    const std::string home = facts.LocationOf(NumberOf(facts, name));
    Change& change = switches.emplace_back(Relocation(name, home, rewrite.SideOf(home)));
    if (name.empty() && !facts.table.spark_path.empty()) {
      change.before[state::kPath] = facts.table.spark_path;
      change.after[state::kPath] = rewrite.SideOf(home);
    }
    if (!of_columns.contains(name)) continue;
    change.before.insert_range(of_columns[name]->before);
    change.after.insert_range(of_columns[name]->after);
  }
  const std::string whom = facts.table.IsPartitioned() ? "each partition" : "the table";
  std::vector<PlanStep> steps{
      {.type = &step_type::kStageFiles,
       .summary = fmt::format("put the copies{} in {}",
                              rewrite.only_merges ? ", and one of each file that is not merged," : "", rewrite.Side()),
       .evidence = Proved("engines pass over a directory of that name until they are pointed to it"),
       .changes = {{rewrite.partitions}}},
      {.type = &step_type::kSwitchLocation,
       .summary = fmt::format("point {} there, with its new counts, in one write", whom),
       .evidence = Proved("both directories hold all of its rows, the old files stay until `purge`, and the step stops "
                          "if one has changed"),
       .changes = std::move(switches)},
      {.type = &step_type::kSwitchBack,
       .summary = fmt::format("look again, and point {} back if its old directory was written meanwhile", whom),
       .evidence = Proved("the old directory then has every row"),
       .changes = {{rewrite.partitions}}}};
  Change& rest = closing.changes.at(0);
  rest.before.erase(state::kInCutover);
  std::erase(rest.unset, state::kInCutover);
  closing.summary = "record what the rewrite rests on in the table's parameters";
  closing.evidence = Proved("no engine reads them");
  if (!rest.Touched().empty()) steps.insert(steps.begin() + 1, closing);
  for (PlanStep& step : steps) {
    step.table = planner.planned.name;
    step.rule = closing.rule;
    step.cutover = Cutover::kOnline;
    if (planner.RestsOnOverrides()) step.evidence.grade = Grade::kStated;
  }
  return steps;
}

Strings SwitchCautions(const Rewrite& rewrite) {
  return {fmt::format("Without --offline the data moves into {}. Give --offline if anything reads or writes the table "
                      "by its path, or drops its partitions and adds them again: until `purge` it would find the old "
                      "files, and then none.",
                      rewrite.Side()),
          "Refresh what caches the table's files or locations: Spark sessions, Impala, and any file cache."};
}

}  // namespace hivemend
