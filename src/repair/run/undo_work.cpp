#include <algorithm>
#include <ranges>

#include "repair/run/migrating_work.h"
#include "repair/run/moving_work.h"
#include "repair/run/relocating_work.h"
#include "repair/run/rewriting_work.h"
#include "repair/run/switched_places.h"
#include "repair/run/switching_work.h"
#include "repair/run/table_work.h"

namespace hivemend {
namespace {

Strings LaterItems(const Drifts& drifts) {
  Strings items;
  for (const Drift& drift : drifts) {
    if (drift.kind != Drift::Kind::kGone) items.push_back(drift.item);
  }
  std::ranges::sort(items);
  return items;
}

/// An item that does not exist has nothing to undo, so a damaged name would pass unseen. A rewrite and a relocation
/// find their own items.
Status CheckEntriesArePlanned(const Journal& journal, const PlannedTable& table,
                              const std::vector<const PlanStep*>& steps, const JournalEntries& entries) {
  std::set<std::pair<int, std::string_view>> planned;
  for (const PlanStep* step : steps) {
    for (const Change& change : step->changes) {
      for (const std::string& item : change.items) planned.emplace(step->id, item);
    }
  }
  for (const JournalEntry& entry : entries) {
    const auto step = std::ranges::find(steps, entry.step, &PlanStep::id);
    const auto is_planned = [&](const std::string& item) { return planned.contains({entry.step, item}); };
    if (step == steps.end() || (*step)->type != entry.type ||
        (!table.rewrite && entry.type != &step_type::kRelocate && entry.type->writes == StepType::Writes::kMetastore &&
         !std::ranges::all_of(entry.items, is_planned)))
      return Invalid("the journal {} is damaged: it has a change that is not in its plan; restore it from a backup",
                     journal.path());
  }
  return {};
}

/// Where no list of columns goes back, later files are read as they are now.
Status CheckRewriteCanBeUndone(RunContext& context, const PlannedTable& table, const JournalEntries& applied,
                               const std::vector<const PlanStep*>& steps, const UndoPreview& preview) {
  HM_ASSIGN(Strings later, WrittenSinceRewrite(context, table, applied));
  std::set<std::string> relisted;
  for (const JournalEntry& entry : applied) {
    if (entry.from.contains(state::kColumns)) relisted.insert_range(entry.items);
  }
  if (!relisted.contains("")) std::erase_if(later, [&](const std::string& name) { return !relisted.contains(name); });
  if (later.empty()) return {};
  std::ranges::sort(later);
  const Status spared = preview(table.name, steps, later);
  return spared ? spared
                : Invalid("{}. Since the run, {} has been written", spared.error().message, ItemWords(later[0]));
}

}  // namespace

Result<TableWork> WorkToUndo(RunContext& context, const PlannedTable& table, const UndoPreview& preview) {
  TableWork work;
  HM_ASSIGN(work.entries, context.journal.Entries(context.run.id, table.name));
  HM_ASSIGN(JournalEntries loaded, context.journal.Entries(context.run.undoes, table.name));
  const auto applied = std::make_shared<const JournalEntries>(std::move(loaded));
  std::vector<const PlanStep*> steps = context.steps.Of(table.name);
  HM_TRY(CheckEntriesArePlanned(context.journal, table, steps, *applied));
  std::erase_if(steps,
                [&](const PlanStep* step) { return !std::ranges::contains(*applied, step->id, &JournalEntry::step); });
  for (const PlanStep* step : std::views::reverse(steps)) {
    const auto entries = std::make_shared<std::map<std::string_view, const JournalEntry*>>();
    HM_ASSIGN(StepRunner* const runner, context.RunnerFor(*step->type));
    TableWork::Task& task = work.tasks.emplace_back(step);
    for (const JournalEntry& entry : *applied) {
      if (entry.step != step->id) continue;
      task.items.append_range(entry.items);
      for (const std::string& item : entry.items) entries->emplace(item, &entry);
    }
    task.target_of = [applied, entries, runner](const std::string& item, const State& now) {
      return runner->UndoTargetState(*entries->at(item), now);
    };
  }
  if (steps.empty()) return work;
  HM_TRY(table.migration ? CheckMigrationCanBeUndone(context, table) : CheckWasNotMigrated(context.catalog, table));
  HM_ASSIGN(const std::vector<PurgeRecord> purges, context.journal.Purges(context.run.undoes));
  if (std::ranges::contains(purges, table.name, &PurgeRecord::table))
    return Invalid("what the run put into quarantine has been purged, so it cannot be undone");
  if (const Status spared = CheckMovesCanBeUndone(context, table, *applied, work); !spared)
    return Within("an undo would harm data that was written after the run", spared.error());
  if (HasStaged(*applied)) HM_TRY(ShapeUndoOfSwitch(context, table, *applied, work));
  // A table is undone whole or not at all.
  if (const Status tried = DryRunTable(context, work); !tried)
    return tried.error().kind == ErrorKind::kInvalid ? Within("an undo would overwrite a later change", tried.error())
                                                     : std::unexpected(tried.error());
  if (table.rewrite && work.entries.empty()) HM_TRY(CheckRewriteCanBeUndone(context, table, *applied, steps, preview));
  if (context.plan.relocation) HM_TRY(CheckRelocationCanBeUndone(context, table, *applied));
  if (context.plan.relocation || !MovesIn(context.steps.Of(table.name)).empty() || !table.renamed_to.empty() ||
      table.rewrite || table.migration) {
    work.guard = [&](const Strings&, const State& now) { return DriftFinder(context, table).CheckIdentity(now); };
    return work;
  }
  const auto finder = std::make_shared<DriftFinder>(context, table);
  HM_ASSIGN(const State now, context.catalog.ReadTable(table.name));
  HM_ASSIGN(const Drifts drifts, finder->OfEverything(now, false));
  // A plan that listed no file cannot tell which came later.
  const bool is_unlisted =
      context.plan.depth == kDepthNames[0] &&
      std::ranges::any_of(*applied, [](const JournalEntry& entry) { return entry.from.contains(state::kColumns); });
  if (const Strings later = is_unlisted ? Strings{""} : LaterItems(drifts); !later.empty()) {
    if (const Status spared = preview(table.name, steps, later); !spared)
      return drifts.empty() ? std::unexpected(spared.error())
                            : Invalid("{}. Since the run, {}", spared.error().message, DriftWords(drifts));
  }
  std::set<std::string> judged;
  for (const Drift& drift : drifts) judged.insert(drift.item + drift.what);
  work.guard = [finder, judged](const Strings& items, const State& table_now) -> Status {
    HM_TRY(finder->CheckIdentity(table_now));
    HM_ASSIGN(Drifts fresh, finder->OfFiles(items));
    fresh.append_range(finder->OfTable(table_now, false));
    std::erase_if(fresh, [&](const Drift& drift) { return judged.contains(drift.item + drift.what); });
    return fresh.empty() ? Status()
                         : Invalid("the table changed during the undo; run the undo again. {}", DriftWords(fresh));
  };
  return work;
}

}  // namespace hivemend
