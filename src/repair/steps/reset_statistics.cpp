// Drops or corrects statistics that no longer describe the data.

#include <algorithm>

#include "repair/run/metastore_runner.h"
#include "repair/steps/hiveql.h"

namespace hivemend {
namespace {

/// Hive drops the statistics that a change of columns invalidates, and has no statement that drops any others.
Result<HiveQl> AnalyzeHiveQl(const PlanStep& step, const HiveQlTarget& target) {
  HiveQl sql;
  if (!step.needs_analyze) return sql;
  const bool is_partitioned = !ColumnsIn(Lookup(target.table, state::kKeys)).empty();
  for (const Change& change : step.changes) {
    const bool of_columns = std::ranges::all_of(
        change.Touched(), [](const std::string& field) { return field.starts_with(state::kStatistics); });
    for (const std::string& item : change.items) {
      if (item.empty() && is_partitioned) continue;  // Hive analyses such a table by partition alone.
      sql.statements.push_back(
          fmt::format("ANALYZE TABLE {} COMPUTE STATISTICS{}", target.Naming(item), of_columns ? " FOR COLUMNS" : ""));
    }
  }
  return sql;
}

}  // namespace

const StepType step_type::kResetStatistics{.name = "reset-statistics",
                                           .writes = StepType::Writes::kMetastore,
                                           .mark = '~',
                                           .validate = HasItems,
                                           .simulate = LeavesDraftAlone,
                                           .to_hiveql = AnalyzeHiveQl,
                                           .privileges = NeedsNoPrivileges,
                                           .make_runner = MakeMetastoreRunner};

}  // namespace hivemend
