#include "repair/plan/rewrite_place.h"

#include <algorithm>

#include "base/hash.h"
#include "base/wording.h"
#include "repair/move_safety.h"
#include "repair/plan/file_tree.h"
#include "repair/plan/projected_steps.h"

namespace hivemend {
namespace {

/// The same request of the same files gives the same plan, and so the same hash.
void ChooseQuarantine(const TablePlanner& planner, std::string_view shared, Rewrite& rewrite) {
  const Resolver& resolver = planner.context.scan.warehouse.resolver();
  std::uint64_t number = Hash(rewrite.root + rewrite.new_columns + Join(planner.planned.details, "\n"));
  for (const std::string& name : rewrite.partitions)
    number = Hash(name, number ^ planner.scanned.partitions[NumberOf(planner.scanned, name)].directory.listing);
  const std::string_view stem = BaseName(shared).substr(0, BaseName(shared).rfind('-'));
  const auto is_taken = [&](const std::string& place) {
    return resolver.Resolve(place).and_then(&Address::Probe).has_value();
  };
  for (;; ++number) {
    rewrite.place = fmt::format("{}-{}-{:08x}", ParentPath(shared), stem, static_cast<std::uint32_t>(number));
    if (!is_taken(rewrite.place) && !is_taken(rewrite.Side())) return;
  }
}

Status CheckTrees(const Resolver& resolver, const std::string& root, const Strings& locations) {
  Strings sorted;
  for (const std::string& location : locations) sorted.push_back(Location::Parse(location).ToString() + "/");
  std::ranges::sort(sorted);
  const auto nested = std::ranges::adjacent_find(sorted, [](const auto& a, const auto& b) { return b.starts_with(a); });
  if (nested != sorted.end()) return Invalid("another of its partitions is inside {}", *nested);
  HM_TRY(FileTree::Read(resolver, root));
  for (const std::string& location : locations) {
    if (!IsWithin(location, root)) HM_TRY(FileTree::Read(resolver, location));
  }
  return {};
}

}  // namespace

std::uint32_t NumberOf(const TableFacts& facts, const std::string& partition) {
  return static_cast<std::uint32_t>(std::ranges::lower_bound(facts.partitions, partition, {}, &PartitionFacts::name) -
                                    facts.partitions.begin());
}

Status CheckDirectoriesAreOwn(const TablePlanner& planner) {
  const TableFacts& facts = planner.scanned;
  if (planner.current.facts.split_path && !SparkProvider(facts.table).empty())
    return Invalid("its `path` is not its LOCATION; repair that first: hivemend plan repair {}",
                   ShellQuoted(facts.table.FullName()));
  return facts.partitions_sharing_files.empty() ? Status() : Invalid("some of its partitions share a directory");
}

Status PlaceRewrite(TablePlanner& planner, Rewrite rewrite, const std::string& example) {
  if (!IsWhollyRegistered(planner.scanned)) return Invalid(kProjectedFiles);
  const Resolver& resolver = planner.context.scan.warehouse.resolver();
  Strings locations;
  for (const std::string& name : rewrite.partitions)
    locations.push_back(planner.scanned.LocationOf(NumberOf(planner.scanned, name)));
  HM_TRY(CheckTrees(resolver, rewrite.root, locations));
  HM_ASSIGN(const References* const references, planner.context.references());
  HM_ASSIGN(const std::string shared, PlaceInQuarantine(resolver, *references, std::string(ParentPath(rewrite.Side())),
                                                        planner.context.options.quarantine));
  ChooseQuarantine(planner, shared, rewrite);
  planner.planned.rewrite = rewrite;
  HM_TRY(CheckRewriteIsSafe(*references, resolver, planner.planned, locations));
  return CheckRoomFor(resolver, rewrite.place, rewrite.tally, example);
}

}  // namespace hivemend
