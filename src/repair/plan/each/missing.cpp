#include "repair/plan/repairs.h"

namespace hivemend {

void RepairMissing(TablePlanner& planner) {
  const std::string rule = "location-missing";
  const TableFacts& facts = planner.scanned;
  if (!planner.Wants(rule) || !facts.table.IsPartitioned()) return;
  PlanStep step{.type = &step_type::kDropPartitions,
                .rule = rule,
                .evidence = Proved("the store confirms that the directories do not exist, no data is deleted, and the "
                                   "journal keeps each partition with its statistics and grants")};
  Strings names;
  for (std::uint32_t i = 0; i < facts.partitions.size(); ++i) {
    if (facts.partitions[i].directory.presence != Presence::kAbsent) continue;
    names.push_back(facts.partitions[i].name);
    step.changes.push_back({{names.back()}, {{state::kLocation, facts.LocationOf(i)}}, {}, {state::kExists}});
  }
  step.summary = fmt::format("unregister {} whose directory is missing", Count(names.size(), "partition"));
  if (!HasPlainFiles(facts.kind)) {
    planner.Decline(
        rule,
        fmt::format("it is a table of the kind {}, whose own engine must drop its partitions", NameOf(facts.kind)),
        names);
  } else if (!Contains(planner.context.options.named_rules, rule)) {
    planner.Decline(rule,
                    "unregistering would hide a loss of data; restore the directories or, if they were deleted on "
                    "purpose, confirm it: " +
                        planner.Ask({"--rule location-missing"}),
                    names);
  } else if (facts.root != Presence::kPresent && names.size() == facts.partitions.size()) {
    planner.Decline(rule,
                    "the table's whole directory is missing, as after a move or with a wrong --map; if it was deleted "
                    "on purpose, create it again, empty",
                    names);
  } else {
    planner.ProposeOrDecline(rule, {std::move(step)});
  }
}

}  // namespace hivemend
