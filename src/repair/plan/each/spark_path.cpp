#include "repair/plan/repairs.h"
#include "repair/plan/signs_of_writing.h"
#include "repair/plan/split_merge.h"
#include "repair/preconditions.h"
#include "rules/table_case.h"
#include "storage/listing.h"

namespace hivemend {
namespace {

Status CheckNothingIsThere(const TablePlanner& planner, const SplitPath& split) {
  const TableFacts& facts = planner.scanned;
  if (split.directory.presence == Presence::kUnknown || facts.root != Presence::kPresent)
    return Invalid("{}", facts.root == Presence::kAbsent
                             ? "LOCATION does not exist"
                             : "`path` or LOCATION could not be listed, so what they hold is not known");
  const std::string writer = SignOfWriter(planner.context.scan.warehouse.resolver(), facts.table.spark_path);
  return writer.empty() ? Status() : Invalid("under `path`, {}", writer);
}

}  // namespace

void RepairSparkPath(TablePlanner& planner) {
  const std::string rule = "path-location-split";
  const std::optional<SplitPath>& split = planner.scanned.split_path;
  if (!planner.Wants(rule) || !split) return;
  const Table& table = planner.draft.table();
  Table after = table;
  if (SparkProvider(table).empty()) {
    // Set to LOCATION, it would make Spark 2.4 read each row twice.
    after.spark_path.clear();
    planner.ProposeOrDecline(rule,
                             {TableStep(table, after, rule, "remove the `path` that it inherited",
                                        Proved("no engine writes this table's rows to `path`, and no file moves"))});
    return;
  }
  if (!planner.context.scan.options.filter.empty())
    return planner.Decline(rule, "any partition may be under `path`; plan it without --partition");
  if (split->directory.files > 0 || !split->partitions_within.empty()) return PlanMerge(planner);
  if (const Status empty = CheckNothingIsThere(planner, *split); !empty)
    return planner.Decline(rule, empty.error().message);
  after.spark_path = table.location;
  const std::string why =
      fmt::format("the old directory {}, and no partition is under it",
                  split->directory.presence == Presence::kAbsent ? "does not exist" : "holds no file");
  if (planner.ProposeOrDecline(rule, {TableStep(table, after, rule, "point Spark's `path` at LOCATION", Proved(why))}))
    planner.planned.preconditions.directories[planner.scanned.table.spark_path] = ListingMark(split->directory);
}

}  // namespace hivemend
