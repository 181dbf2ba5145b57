#include "repair/run/relocating_work.h"

#include "base/batches.h"

namespace hivemend {
namespace {

PrefixChange ChangeOf(const RunContext& context) { return context.plan.relocation.value_or(PrefixChange()); }

PlaceOwner OwnerOf(const std::string& item) {
  return item.empty() ? PlaceOwner::kTable : item == kDatabaseItem ? PlaceOwner::kDatabase : PlaceOwner::kPartition;
}

struct ProvedChange {
  Change change;
  std::vector<PlaceChange> places;
};
using ProvedChanges = std::map<std::string, ProvedChange>;

Status ProveItems(const RunContext& context, const ProvedChanges& changes, const Strings& items) {
  std::vector<PlaceChange> places;
  for (const std::string& item : items) {
    if (changes.contains(item)) places.append_range(changes.at(item).places);
  }
  return context.keep_lease_during([&] {
    return ProveRelocation(context.resolver, ChangeOf(context).compares, std::move(places),
                           context.options.policy.max_requests);
  });
}

/// Gives the task the items that have anything to change.
Status FindChanges(RunContext& context, const PlannedTable& table, const JournalEntries& entries, TableWork::Task& task,
                   ProvedChanges& changes) {
  constexpr std::size_t kRelocatedAtOnce = 2000;
  const PlanStep& step = *task.step;
  HM_ASSIGN(StepRunner* const runner, context.RunnerFor(*step.type));
  const PrefixChange prefixes = ChangeOf(context);
  const Change& planned = step.changes.at(0);
  HM_ASSIGN(const Strings all, OwnerOf(planned.items.at(0)) == PlaceOwner::kPartition
                                   ? context.catalog.PartitionNames(table.name)
                                   : planned.items);
  // A write that was cut short may have landed, and must still be recorded.
  std::set<std::string> begun;
  for (const JournalEntry& entry : entries) {
    if (entry.step == step.id) begun.insert_range(entry.items);
  }
  for (const Strings& batch : InBatchesOf(Executor(context, step, *runner, entries).Pending(all), kRelocatedAtOnce)) {
    HM_ASSIGN(const std::vector<State> states, runner->Observe(step, batch, StepRunner::Purpose::kToLook));
    for (std::size_t i = 0; i < batch.size(); ++i) {
      State fields = prefixes.FieldsOf(states[i]);
      // Back ends keep more of a database than the plan may have been able to change.
      if (table.is_database && !planned.after.contains(state::kLocation))
        std::erase_if(fields, [](const auto& each) { return !NamesOwnerOfPlace(each.first); });
      if (fields.empty() && !begun.contains(batch[i])) continue;
      ProvedChange& proved = changes[task.items.emplace_back(batch[i])] = {
          {.after = fields}, PlaceChangesOf(OwnerOf(batch[i]), states[i], fields)};
      proved.change.before = Patched({}, proved.change.Touched(), states[i]);
    }
    HM_TRY(ProveItems(context, changes, batch));
  }
  return {};
}

}  // namespace

Result<TableWork> WorkToRelocate(RunContext& context, const PlannedTable& table) {
  TableWork work;
  HM_ASSIGN(work.entries, context.journal.Entries(context.run.id, table.name));
  const auto changes = std::make_shared<ProvedChanges>();
  for (const PlanStep* step : context.steps.Of(table.name)) {
    TableWork::Task& task = work.tasks.emplace_back(step);
    HM_TRY(FindChanges(context, table, work.entries, task, *changes));
    HM_ASSIGN(const StepRunner* const runner, context.RunnerFor(*step->type));
    task.target_of = [changes, runner](const std::string& item, const State& now) {
      return now.empty() ? now : runner->TargetState(changes->at(item).change, now);
    };
  }
  work.guard = [&context, &table, changes](const Strings& items, const State& now) -> Status {
    HM_TRY(DriftFinder(context, table).CheckIdentity(now));
    if (now.contains(state::kInCutover))
      return Invalid("a rewrite is in the middle of its cut-over; resume or undo that run");
    return ProveItems(context, *changes, items);
  };
  return work;
}

Status CheckRelocationCanBeUndone(RunContext& context, const PlannedTable& table, const JournalEntries& applied) {
  if (!ChangeOf(context).compares) return {};
  std::vector<PlaceChange> places;
  for (const JournalEntry& entry : applied) {
    State fields = entry.to;
    std::erase_if(fields, [](const auto& each) { return !IsRelocated(each.first); });
    State before = entry.from;
    if (entry.items.at(0).empty()) before.insert_range(table.preconditions.table);
    places.append_range(PlaceChangesOf(OwnerOf(entry.items.at(0)), before, fields));
  }
  const Status same = context.keep_lease_during(
      [&] { return ProveReturn(context.resolver, std::move(places), context.options.policy.max_requests); });
  return same ? same : Within("an undo would hide what has changed since the run", same.error());
}

}  // namespace hivemend
