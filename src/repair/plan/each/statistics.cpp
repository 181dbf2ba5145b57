#include "rules/analysis/statistics.h"

#include "repair/plan/column_steps.h"
#include "repair/plan/repairs.h"

namespace hivemend {
namespace {

Change Recount(const TableFacts& facts, const PartitionFacts& partition) {
  const std::string prefix = state::kParameter;
  const DirectoryFacts& found = partition.directory;
  Change change{
      {partition.name},
      {},
      {{prefix + "numFiles", std::to_string(found.files)}, {prefix + "totalSize", std::to_string(found.bytes)}},
      {state::kAccuracy, prefix + "rawDataSize"}};
  // Hive 1.2 believes numRows with or without the mark. Lines of text are not always rows.
  if (found.rows_exact && DeclaredFormat(facts.table, *partition.storage).HasSchema()) {
    change.after[prefix + "numRows"] = std::to_string(found.rows);
  } else {
    change.unset.push_back(prefix + "numRows");
  }
  return change;
}

std::vector<PlanStep> CountSteps(const TableFacts& facts, const std::string& rule) {
  PlanStep step{
      .type = &step_type::kResetStatistics,
      .rule = rule,
      .evidence =
          Proved("Hive then counts the files' rows instead of answering from the statistics, until the next ANALYZE")};
  for (const std::uint32_t partition : FindMiscounts(facts).partitions)
    step.changes.push_back(Recount(facts, facts.partitions[partition]));
  step.summary = fmt::format("correct the counts of {}, and no longer mark them accurate",
                             facts.table.IsPartitioned() ? Count(step.changes.size(), "partition") : "the table");
  return {std::move(step)};
}

/// Only some partitions' statistics are read, so a column's go from all.
std::vector<PlanStep> ColumnStatisticsSteps(const TableFacts& facts, const std::string& rule) {
  Strings of_table;
  Strings of_partitions;
  for (const ColumnStatistics& statistics : facts.column_statistics) {
    if (DescribesAnotherColumn(statistics, facts.table))
      AddOnce(statistics.partition.empty() ? of_table : of_partitions, statistics.column);
  }
  Strings names;
  for (const PartitionFacts& partition : facts.partitions) names.push_back(partition.name);
  const std::string why = "column statistics only guide query planners, and ANALYZE computes them again";
  return {StatisticsStep(rule, {""}, of_table, Proved(why)),
          StatisticsStep(rule, std::move(names), of_partitions, Proved(why))};
}

}  // namespace

void RepairStatistics(TablePlanner& planner) {
  for (const Finding* finding : planner.Wanted("stats-stale")) {
    const auto steps = finding->cause.empty() ? CountSteps : ColumnStatisticsSteps;
    std::vector<PlanStep> proposed = steps(planner.scanned, finding->rule);
    for (PlanStep& step : proposed) step.needs_analyze = true;
    // A rewrite counts its own files.
    if (const std::optional<Rewrite>& rewrite = planner.planned.rewrite; rewrite && finding->cause.empty())
      std::erase_if(proposed[0].changes,
                    [&](const Change& each) { return std::ranges::binary_search(rewrite->partitions, each.items[0]); });
    if (planner.ProposeOrDecline(finding->rule, std::move(proposed))) planner.MarkRepaired(*finding);
  }
}

}  // namespace hivemend
