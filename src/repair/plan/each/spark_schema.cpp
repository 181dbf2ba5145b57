#include "schema/spark_schema.h"

#include "repair/plan/column_steps.h"
#include "repair/plan/repairs.h"

namespace hivemend {
namespace {

Status ProposeSparkSchema(TablePlanner& planner, const std::string& rule) {
  HM_TRY(CheckColumnsAreOurs(planner));
  if (!planner.context.scan.options.filter.empty())
    return Invalid("the change must be checked on all partitions; plan it without --partition");
  const Table& table = planner.draft.table();
  const Fields own = ReadSparkSchema(table.parameters).value_or(std::nullopt).value_or(SparkSchema()).columns;
  bool reordered = false;
  for (std::size_t i = 0; i < own.size(); ++i) {
    const std::optional<std::size_t> place = FindField(table.columns(), own[i].name);
    reordered = reordered || place != i;
    if (!place && !SparkProvider(table).empty())
      return Invalid(
          "Spark has the column {} and the metastore does not, and nothing proves which is correct; add or remove the "
          "column with `plan alter`",
          own[i].name);
  }
  HM_ASSIGN(const Table after, WithFreshSparkSchema(table));
  HM_TRY(planner.Propose(
      {TableStep(table, after, rule, "regenerate Spark's schema from the table's columns",
                 Proved("Spark then reads each file at least as well as now, and no other engine uses this schema"))}));
  if (reordered && !SparkProvider(after).empty())
    planner.Caution(
        "Spark's order of the columns changes. Its jobs that insert by position must follow the metastore's order from "
        "then on.");
  return {};
}

}  // namespace

void RepairSparkSchema(TablePlanner& planner) {
  for (const Finding* finding : planner.Wanted("spark-schema-stale")) {
    const Status taken = planner.Remains(*finding) ? ProposeSparkSchema(planner, finding->rule) : Status();
    if (!taken) planner.Decline(finding->rule, taken.error().message);
  }
}

}  // namespace hivemend
