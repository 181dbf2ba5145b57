#include "repair/proof/later_files.h"

#include <algorithm>
#include <ranges>

#include "repair/proof/value_fit.h"
#include "whatif/worsening.h"

namespace hivemend {
namespace {

/// Leaving a column out of the list is no misreading, so no rule reports it.
std::string HiddenColumn(const SimulationResult& now, const SimulationResult& undone,
                         const std::set<std::string>& later) {
  for (const Layout& layout : undone.facts.layouts) {
    const auto partition = std::ranges::find_if(
        layout.partitions, [&](std::uint32_t i) { return later.contains(undone.facts.partitions[i].name); });
    if (!layout.known) continue;
    const Strings& owners = layout.known->owners;
    if (!layout.HasRows() || partition == layout.partitions.end()) continue;
    for (std::size_t i = 0; i < owners.size(); ++i) {
      const std::string& column = owners[i];
      const bool holds_nothing = i < layout.all_null.size() && layout.all_null[i];
      if (FindField(now.facts.table.columns(), column) && !FindField(undone.facts.table.columns(), column) &&
          !holds_nothing)
        return fmt::format("{}the values of {} would be hidden", InPartition(undone.facts.partitions[*partition].name),
                           column);
    }
  }
  return "";
}

std::string HarmToLater(const ScanContext& context, Draft& today, const std::vector<const PlanStep*>& steps,
                        const Strings& later) {
  const SimulationResult now = today.Examine();
  Renames renames;
  for (const PlanStep* step : std::views::reverse(steps)) {
    today.Apply(*step, Direction::kBack);
    for (const auto& [from, to] : step->renames) renames[to] = from;
  }
  const SimulationResult undone = today.Examine();
  std::set<std::string> names;
  for (const PartitionFacts& partition : now.facts.partitions) {
    if (!Contains(later, "") && !std::ranges::binary_search(later, partition.name)) continue;
    names.insert(partition.name);
    if (partition.directory.presence == Presence::kUnknown)
      return InPartition(partition.name) + "the files cannot be listed";
    if (!partition.name.empty() && today.subject().FindPartition(partition.name) == nullptr &&
        partition.directory.files > 0)
      return InPartition(partition.name) + "no engine would return the rows";
    const auto then = std::ranges::lower_bound(undone.facts.partitions, partition.name, {}, &PartitionFacts::name);
    if (then != undone.facts.partitions.end() && then->name == partition.name && partition.directory.files > 0 &&
        DeclaredFormat(now.facts.table, *partition.storage) != DeclaredFormat(undone.facts.table, *then->storage))
      return InPartition(partition.name) + "files would be read with other properties than they were written for";
    const std::string worse = Worsening(now.HarmIn(partition.name), undone.HarmIn(partition.name), renames);
    if (!worse.empty()) return InPartition(partition.name) + worse;
  }
  for (const Finding& finding : Worsened(now.findings, renames, undone.findings)) {
    if (TraitsOf(finding.rule).judges_whole_table && !finding.engines.empty()) return finding.message;
  }
  if (std::string hidden = HiddenColumn(now, undone, names); !hidden.empty()) return hidden;
  const Strings sorted(names.begin(), names.end());
  const Parameters losses =
      ValueFit(context, ValueFit::Drops::kMustBeEmpty).Losses(now.facts, undone.facts, renames, &sorted);
  return losses.empty() ? "" : "in " + losses.begin()->second;
}

}  // namespace

Status CheckUndoSpares(const ScanContext& context, Draft& today, const std::vector<const PlanStep*>& steps,
                       const Strings& later) {
  const std::string harm = HarmToLater(context, today, steps, later);
  return harm.empty() ? Status() : Invalid("after an undo, {}", harm);
}

}  // namespace hivemend
