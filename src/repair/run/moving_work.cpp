#include "repair/run/moving_work.h"

#include "model/tally.h"
#include "repair/move_safety.h"
#include "repair/run/drift.h"

namespace hivemend {
namespace {

Status CheckVacated(const Resolver& resolver, const Strings& locations) {
  for (const std::string& location : locations) {
    HM_ASSIGN(const Inventory inventory, InventoryAt(resolver, location));
    if (const Tally left = Tally::In(MarkOf(inventory)); left.files > 0)
      return Invalid("a job has written to {} meanwhile ({}), which the next step would hide; move those files away",
                     location, left.Words());
  }
  return {};
}

Status CheckNothingCameLater(RunContext& context, const PlannedTable& table) {
  for (const auto& [location, mark] : table.preconditions.gathered) {
    HM_ASSIGN(const Inventory inventory, InventoryAt(context.resolver, location));
    if (DataMarkOf(inventory) != mark)
      return Invalid("{} has been written since the run: it had {}, and has {}", location, Tally::In(mark).Words(),
                     Tally::In(DataMarkOf(inventory)).Words());
  }
  return {};
}

}  // namespace

Status PrepareMoves(RunContext& context, const PlannedTable& table, TableWork& work) {
  const std::vector<const PlanStep*>& steps = context.steps.Of(table.name);
  if (!HasMoves(work.entries)) {
    HM_TRY(DryRunTable(context, work));
    HM_TRY(CheckMovable(context.resolver, steps));
    if (table.is_orphan) HM_TRY(CheckQuiet(context.resolver, table, context.plan.older_than));
  }
  if (MovesIn(steps).empty()) return {};
  HM_ASSIGN(const References* const references, context.references(!table.is_orphan));
  if (table.is_orphan) HM_TRY(references->CheckCanShowGarbage());
  HM_TRY(CheckOthersAreSpared(*references, context.resolver, table, steps));
  if (!table.is_orphan)
    work.tasks.back().precondition = [&] { return CheckVacated(context.resolver, table.preconditions.vacated); };
  return {};
}

Status CheckMovesCanBeUndone(RunContext& context, const PlannedTable& table, const JournalEntries& applied,
                             const TableWork& work) {
  if (!HasMoves(applied)) return {};
  const std::vector<const PlanStep*>& steps = context.steps.Of(table.name);
  if (table.is_orphan) return {};  // Whatever points to its old place is waiting for it.
  HM_ASSIGN(const References* const references, context.references(true));
  HM_TRY(CheckOthersAreSpared(*references, context.resolver, table, steps));
  HM_ASSIGN(const State now, context.catalog.ReadTable(table.name));
  HM_ASSIGN(Drifts drifts, DriftFinder(context, table, DriftFinder::Files::kIgnored).OfEverything(now, false));
  // A partition that was added beside a merge stays where it is. One in a renamed directory would lose its files.
  std::erase_if(drifts, [&](const Drift& each) {
    return each.kind == Drift::Kind::kGone || (each.kind == Drift::Kind::kNew && table.renamed_to.empty());
  });
  if (!drifts.empty()) return Invalid("since the run, {}", DriftWords(drifts));
  const bool was_pointed_there = std::ranges::any_of(applied, [](const JournalEntry& entry) {
    return entry.type != &step_type::kMoveFiles && entry.type != &step_type::kResetStatistics;
  });
  return was_pointed_there && !HasMoves(work.entries) ? CheckNothingCameLater(context, table) : Status();
}

}  // namespace hivemend
