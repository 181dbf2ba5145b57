#include "repair/run/rewrite_runner.h"

#include <algorithm>

#include "repair/run/run_context.h"

namespace hivemend {

RewriteRunner& RewriteRunner::Of(RunContext& context) {
  return dynamic_cast<RewriteRunner&>(**context.RunnerFor(step_type::kRewriteFiles));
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
    HM_ASSIGN(const Inventory found, access_.Reach(rewrite.CopyOf(items[i])).and_then(FileAccess::Look));
    if (found.empty()) return {};
    const auto known = verified_.find(items[i]);
    const bool is_verified =
        known != verified_.end() && Lookup(known->second, state::kReplacement) == FileMark(found[0]);
    states[i] = is_verified ? known->second : State{{state::kExists, "true"}};
    return {};
  }));
  return states;
}

Result<State> RewriteRunner::TargetState(const Change& change, const State& now) const {
  const auto job = assigned_.find(change.items.at(0));
  if (job == assigned_.end()) return State();
  if (Lookup(now, state::kSource) == job->second.mark) return now;
  return State{{state::kExists, "true"}, {state::kSource, job->second.mark}};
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
  for (const Transition& change : transitions) {
    if (!change.to.empty() && assigned_.contains(change.item)) {
      jobs.push_back(assigned_.at(change.item));
      continue;
    }
    HM_ASSIGN(const Address copy, access_.Reach(RewriteOf(step).CopyOf(change.item)));
    HM_TRY(access_.WriterFor(copy).and_then([&](const auto& writer) { return writer->Remove(copy.path); }));
  }
  Status copied = CopyOnWorkers(step, jobs).and_then([&](const std::vector<Result<State>>& attempts) {
    return FileAccess::ForEachOn(jobs_, jobs.size(), [&](std::size_t i) -> Status {
      HM_ASSIGN(State copy, attempts.empty() ? copier.Copy(jobs[i]) : attempts[i].and_then([&](const State& attempt) {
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
  access_.RemoveEmptyDirectories(RewriteOf(step).place);
}

}  // namespace hivemend
