#include <algorithm>

#include "base/unicode.h"
#include "model/location.h"
#include "model/partition_name.h"
#include "repair/plan/repairs.h"
#include "repair/plan/signs_of_writing.h"
#include "repair/preconditions.h"
#include "types/datetime.h"

namespace hivemend {
namespace {

/// Why a directory is not, or no longer, meant to be seen; empty if nothing says so.
std::string ReasonToWait(LoadWatch& loads, const std::vector<PartitionDrop>& drops, const std::string& name) {
  const Result<std::int64_t> oldest = loads.CheckFinished(name);
  if (!oldest) return oldest.error().message;
  const bool was_dropped = std::ranges::any_of(drops, [&](const PartitionDrop& drop) {
    return (drop.partition.empty() || drop.partition == name) && drop.at >= *oldest;
  });
  return was_dropped ? "the metastore's events show a DROP PARTITION that left these files; if they are wanted again, "
                       "run ALTER TABLE ADD PARTITION"
                     : "";
}

std::string Objection(const Harm& harm) {
  if (!harm.failures.empty())
    return fmt::format("{} would fail on the files: it {}", harm.failures.begin()->first,
                       harm.failures.begin()->second);
  return harm.misread.empty() ? ""
                              : fmt::format("{} would misread the files: it {}", harm.misread.begin()->first,
                                            harm.misread.begin()->second.begin()->second);
}

}  // namespace

std::string PartitionNameProblem(const Fields& keys, const std::string& directory) {
  if (!IsUtf8(directory)) return "the name is not UTF-8, so it cannot be stored in a plan; rename the directory";
  std::vector<PartitionValue> values = ParsePartitionName(directory);
  if (!std::ranges::equal(values, keys, EqualsIgnoringCase, &PartitionValue::key, &Field::name))
    return "the directory's name is not a partition name; move the directory away";
  for (std::size_t i = 0; i < values.size(); ++i) {
    const std::string& value = values[i].value;
    const Type& type = keys[i].type;
    values[i].key = Lower(values[i].key);
    if (value == kDefaultPartition) continue;
    const bool sound = type.IsInteger()
                           ? ParseInteger(value).transform([](std::int64_t n) { return std::to_string(n); }) == value
                       : type.kind == Kind::kDate ? Date::Parse(value).transform(&Date::ToString) == value
                       : type.IsNumber()          ? ParseDouble(value).has_value()
                                                  : !value.empty();
    if (!sound)
      return fmt::format("the directory's name does not hold a valid value of {} {}; rename the directory",
                         keys[i].name, ToString(type));
  }
  return MakePartitionName(values) == directory
             ? ""
             : "the directory's name is not escaped as Hive escapes a partition name; rename the directory";
}

PlanStep RegisterStep(const Table& table, const Strings& names, const std::string& rule) {
  PlanStep step{
      .type = &step_type::kAddPartitions,
      .rule = rule,
      .summary =
          fmt::format("register {} as {}", Count(names.size(), "directory"), Agree(names, "a partition", "partitions")),
      .evidence = Proved(
          "the files fit the table's columns, no job is writing there, and no event says that they were dropped")};
  for (const std::string& name : names)
    step.changes.push_back(
        {{name}, {}, {{state::kExists, "true"}, {state::kLocation, JoinPath(table.location, name)}}});
  return step;
}

void RepairUnregistered(TablePlanner& planner) {
  const std::string rule = "partition-unregistered";
  const std::vector<const Finding*> wanted = planner.Wanted(rule);
  const auto finding = std::ranges::find(wanted, "", &Finding::cause);
  if (finding == wanted.end()) return;
  const Table table = planner.draft.table();
  if (planner.scanned.kind != TableKind::kPlain)
    return planner.Decline(rule, fmt::format("it is a table of the kind {}, whose own engine must add its partitions",
                                             NameOf(planner.scanned.kind)));
  if (planner.scanned.depth < Depth::kFooters) return planner.Decline(rule, planner.IncompleteScanReason());
  const Warehouse& warehouse = planner.context.scan.warehouse;
  const Result<std::vector<PartitionDrop>> drops = warehouse.catalog().PartitionDrops(table);
  if (!drops) return planner.Decline(rule, "the metastore's events could not be read: " + drops.error().message);
  LoadWatch loads(warehouse.resolver(), table.location,
                  planner.context.options.quiet_seconds.value_or(LoadWatch::kDefaultQuietSeconds));
  std::map<std::string, Strings> left;
  std::vector<Partition> candidates;
  for (const StrayDirectory& stray : planner.scanned.strays) {
    if (!stray.partition_shaped) continue;
    const std::string location = JoinPath(table.location, stray.name);
    std::string problem = PartitionNameProblem(table.keys(), stray.name);
    if (planner.draft.subject().FindPartition(stray.name) != nullptr)
      problem = "a partition of that name points to another directory";
    if (problem.empty()) problem = ReasonToWait(loads, *drops, stray.name);
    problem.empty() ? candidates.push_back({stray.name, location, planner.scanned.table.storage})
                    : left[problem].push_back(stray.name);
  }
  std::ranges::sort(candidates, {}, &Partition::name);
  const TableFacts unregistered = ScanAsPartitions(planner.context.scan, planner.scanned, std::move(candidates));
  if (!unregistered.not_checked.empty())
    return planner.Decline(rule, "not all of the directories could be read: " + unregistered.not_checked[0].reason);
  planner.draft.Learn(unregistered);
  Strings names;
  for (const PartitionFacts& partition : unregistered.partitions) names.push_back(partition.name);
  const SimulationResult registered = planner.draft.Try({RegisterStep(table, names, rule)});
  std::erase_if(names, [&](const std::string& name) {
    const std::string objection = Objection(registered.HarmIn(name));
    if (!objection.empty()) left[objection].push_back(name);
    return !objection.empty();
  });
  for (auto& [reason, directories] : left) planner.Decline(rule, reason, std::move(directories));
  if (names.empty() || !planner.ProposeOrDecline(rule, {RegisterStep(table, names, rule)})) return;
  if (left.empty()) planner.MarkRepaired(**finding);
  for (std::uint32_t i = 0; i < unregistered.partitions.size(); ++i) {
    if (std::ranges::binary_search(names, unregistered.partitions[i].name))
      planner.planned.preconditions.directories[unregistered.LocationOf(i)] =
          ListingMark(unregistered.partitions[i].directory);
  }
  if (!table.DropDeletesData())
    planner.Caution(
        "Dropping a partition of an external table leaves its directory. Make sure that none of these was dropped on "
        "purpose.");
}

}  // namespace hivemend
