#include "repair/run/rewrite_runner.h"

#include <algorithm>

#include "repair/run/run_context.h"

namespace hivemend {

RewriteRunner::RewriteRunner(const RunContext& context, TargetOf target_of)
    : access_(context.files),
      plan_(context.plan),
      jobs_(context.options.jobs),
      service_(context.copy_service),
      target_of_(target_of) {}

RewriteRunner& RewriteRunner::Of(RunContext& context, const StepType& type) {
  return dynamic_cast<RewriteRunner&>(**context.RunnerFor(type));
}

void RewriteRunner::Assign(std::vector<CopyJob> jobs) {
  assigned_.clear();
  for (CopyJob& job : jobs) assigned_[job.location] = std::move(job);
}

Copier& RewriteRunner::CopierOf(const std::string& table) {
  return copiers_.try_emplace(table, access_, *std::ranges::find(plan_.tables, table, &PlannedTable::name))
      .first->second;
}

Result<std::vector<State>> RewriteRunner::Observe(const PlanStep& step, const Strings& items, Purpose /*purpose*/) {
  const Rewrite& rewrite = RewriteOf(step);
  HM_ASSIGN(const Address place, access_.Reach(rewrite.place));
  std::vector<State> states(items.size());
  HM_TRY(access_.ForEach(place.store->IsRemote(), items.size(), [&](std::size_t i) -> Status {
    HM_ASSIGN(const Inventory found, access_.Reach(TargetFor(rewrite, items[i])).and_then(FileAccess::Look));
    if (found.empty()) return {};
    const auto known = verified_.find(items[i]);
    const bool is_verified =
        known != verified_.end() && Lookup(known->second, state::kReplacement) == FileMark(found[0]);
    states[i] =
        is_verified ? known->second : State{{state::kExists, "true"}, {state::kReplacement, FileMark(found[0])}};
    return {};
  }));
  return states;
}

Result<State> RewriteRunner::TargetState(const Change& change, const State& now) const {
  const auto job = assigned_.find(change.items.at(0));
  if (job == assigned_.end()) return State();
  State target{{state::kExists, "true"}, {state::kSource, job->second.mark}};
  if (!job->second.merged.empty()) target[state::kMerged] = MergedField(job->second.merged);
  return Patched({}, {state::kExists, state::kSource, state::kMerged}, now) == target ? now : target;
}

// A side directory has been the table's, so a file in it may be a later writer's.
Result<State> RewriteRunner::UndoTargetState(const JournalEntry& entry, const State& now) const {
  const bool is_anothers = target_of_ == &Rewrite::SideOf && entry.done &&
                           Lookup(now, state::kReplacement) != Lookup(entry.to, state::kReplacement);
  return is_anothers ? now : State();
}

Result<std::vector<Result<State>>> RewriteRunner::CopyOnWorkers(const PlanStep& step,
                                                                const std::vector<CopyJob>& jobs) {
  if (!service_ || jobs.empty()) return {};
  return CopierOf(step.table)
      .PrepareAttempts()
      .and_then([&] { return service_(*std::ranges::find(plan_.tables, step.table, &PlannedTable::name), jobs); })
      .transform_error([](const Error& error) { return Error{ErrorKind::kInvalid, error.message}; });
}

Status RewriteRunner::Write(const PlanStep& step, std::span<const Transition> transitions) {
  Copier& copier = CopierOf(step.table);
  verified_.clear();
  std::vector<CopyJob> jobs;
  std::vector<CopyJob> ready;
  for (const Transition& change : transitions) {
    if (!change.to.empty() && assigned_.contains(change.item)) {
      const CopyJob& job = assigned_.at(change.item);
      (job.ready.empty() ? jobs : ready).push_back(job);
      continue;
    }
    HM_ASSIGN(const Address copy, access_.Reach(TargetFor(RewriteOf(step), change.item)));
    HM_TRY(access_.WriterFor(copy).and_then([&](const auto& writer) { return writer->Remove(copy.path); }));
  }
  Status copied = CopyOnWorkers(step, jobs).and_then([&](const std::vector<Result<State>>& attempts) {
    jobs.append_range(ready);
    return FileAccess::ForEachOn(jobs_, jobs.size(), [&](std::size_t i) -> Status {
      HM_ASSIGN(State copy,
                i >= attempts.size() ? copier.Copy(jobs[i]) : attempts[i].and_then([&](const State& attempt) {
                  return copier.Adopt(jobs[i], attempt);
                }));
      const std::scoped_lock lock(mutex_);
      verified_[jobs[i].location] = std::move(copy);
      return {};
    });
  });
  copier.RemoveAttempts();
  return copied;
}

void RewriteRunner::TidyAfterUndo(const PlanStep& step) {
  CopierOf(step.table).RemoveAttempts();
  access_.RemoveEmptyDirectories(target_of_ == &Rewrite::SideOf ? RewriteOf(step).Side() : RewriteOf(step).place);
}

}  // namespace hivemend
