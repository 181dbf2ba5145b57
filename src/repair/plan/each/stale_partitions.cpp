#include <algorithm>

#include "repair/plan/column_steps.h"
#include "repair/plan/repairs.h"
#include "rules/causes.h"

namespace hivemend {

void RepairStalePartitions(TablePlanner& planner) {
  const std::vector<const Finding*> misnumbered = planner.Wanted("column-index-broken");
  const bool is_stale = planner.Wants("partition-columns-stale");
  if (!is_stale && !std::ranges::contains(misnumbered, cause::kPartitionColumns, &Finding::cause)) return;
  // A change of the table's columns has taken along those that can follow.
  if (std::ranges::any_of(planner.steps, [](const PlanStep& step) {
        return step.subject.empty() && step.changes[0].after.contains(state::kColumns);
      }))
    return;
  const std::string rule = is_stale ? "partition-columns-stale" : "column-index-broken";
  if (std::ranges::any_of(planner.current.findings, [](const Finding& each) {
        return each.rule == "column-index-broken" && each.cause == cause::kTableColumns;
      }))
    return planner.Decline(rule, "the table's own column list is broken, and must be repaired first");
  const Status taken = CheckColumnsAreOurs(planner).and_then([&] {
    return ProposeColumns(planner, {.rule = rule, .columns = planner.draft.table().storage->columns->records});
  });
  if (!taken) planner.Decline(rule, taken.error().message);
}

}  // namespace hivemend
