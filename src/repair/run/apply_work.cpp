#include <algorithm>

#include "repair/move_safety.h"
#include "repair/run/migrating_work.h"
#include "repair/run/moving_work.h"
#include "repair/run/relocating_work.h"
#include "repair/run/rewriting_work.h"
#include "repair/run/table_work.h"

namespace hivemend {

Result<TableWork> TasksToApply(RunContext& context, const PlannedTable& table) {
  if (context.plan.relocation) return WorkToRelocate(context, table);
  TableWork work;
  HM_ASSIGN(work.entries, context.journal.Entries(context.run.id, table.name));
  const auto finder = std::make_shared<DriftFinder>(context, table);
  std::set<std::string> taken;
  for (const PlanStep* step : context.steps.Of(table.name)) {
    const auto changes = std::make_shared<std::map<std::string_view, const Change*>>();
    HM_ASSIGN(const StepRunner* const runner, context.RunnerFor(*step->type));
    HM_ASSIGN(std::vector<Change> itemised, runner->Itemise(*step, work.entries, taken));
    const auto owned = std::make_shared<const std::vector<Change>>(std::move(itemised));
    TableWork::Task& task = work.tasks.emplace_back(step);
    for (const Change& change : *owned) {
      task.items.append_range(change.items);
      for (const std::string& item : change.items) changes->emplace(item, &change);
    }
    task.target_of = [finder, owned, changes, runner, step](const std::string& item,
                                                            const State& now) -> Result<State> {
      if (step->type == &step_type::kResetStatistics && now.empty()) return now;
      if (const Drifts drifts = finder->OfPartition(item, now); !drifts.empty()) return Invalid("{}", drifts[0].what);
      return runner->TargetState(*changes->at(item), now);
    };
  }
  return work;
}

Result<TableWork> WorkToApply(RunContext& context, const PlannedTable& table) {
  HM_ASSIGN(TableWork work, TasksToApply(context, table));
  if (context.plan.relocation) return work;
  if (work.entries.empty()) HM_TRY(CheckQuiet(context.resolver, table, context.options.quiet_seconds));
  if (table.is_orphan) return PrepareMoves(context, table, work).transform([&] { return std::move(work); });
  const auto files_unless = [](bool moving) {
    return moving ? DriftFinder::Files::kIgnored : DriftFinder::Files::kCompared;
  };
  const bool moves = !MovesIn(context.steps.Of(table.name)).empty() || !table.renamed_to.empty();
  bool rests_on_all = work.entries.empty();
  for (const PlanStep* step : context.steps.Of(table.name)) {
    const bool done = std::ranges::any_of(
        work.entries, [&](const JournalEntry& entry) { return entry.step == step->id && entry.done; });
    rests_on_all =
        rests_on_all || ((step->type == &step_type::kAlterTable || step->type == &step_type::kWriteIceberg) && !done);
  }
  // A run that has only partitions left goes on although loads have added others: each batch is checked on its own.
  if (table.rewrite) {
    HM_TRY(ShapeRewrite(context, table, work));
  } else if (rests_on_all) {
    HM_ASSIGN(const State now, context.catalog.ReadTable(table.name));
    HM_TRY(DriftFinder(context, table, files_unless(HasMoves(work.entries)))
               .OfEverything(now, work.entries.empty())
               .and_then(RefuseDrift));
  }
  if (moves) HM_TRY(PrepareMoves(context, table, work));
  if (table.migration) ShapeMigration(context, table, work);
  const auto finder = std::make_shared<DriftFinder>(context, table, files_unless(moves || table.rewrite));
  work.guard = [finder](const Strings& items, const State& now) -> Status {
    HM_TRY(finder->CheckIdentity(now));
    HM_TRY(RefuseDrift(finder->OfTable(now, false)));
    return finder->OfFiles(items).and_then(RefuseDrift);
  };
  return work;
}

}  // namespace hivemend
