#include "repair/run/rewrite_steps.h"

#include <algorithm>

namespace hivemend {

void RewriteSteps::Assign(std::vector<CopyJob> jobs) {
  assigned_.clear();
  for (CopyJob& job : jobs) assigned_[job.location] = std::move(job);
}

Copier& RewriteSteps::CopierOf(const std::string& table) {
  return copiers_.try_emplace(table, access_, *std::ranges::find(plan_.tables, table, &PlannedTable::name))
      .first->second;
}

Result<std::vector<State>> RewriteSteps::Observe(const PlanStep& step, const Strings& items, Purpose /*purpose*/) {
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

Result<State> RewriteSteps::Aim(const Change& change, const State& now) const {
  const auto job = assigned_.find(change.items.at(0));
  if (job == assigned_.end()) return State();
  if (Lookup(now, state::kSource) == job->second.mark) return now;
  return State{{state::kExists, "true"}, {state::kSource, job->second.mark}};
}

Status RewriteSteps::Write(const PlanStep& step, std::span<const Transition> transitions) {
  Copier& copier = CopierOf(step.table);
  verified_.clear();
  return FileAccess::ForEachOn(jobs_, transitions.size(), [&](std::size_t i) -> Status {
    const std::string& item = transitions[i].item;
    if (transitions[i].to.empty() || !assigned_.contains(item)) {
      HM_ASSIGN(const Address copy, access_.Reach(RewriteOf(step).CopyOf(item)));
      return access_.WriterFor(copy).and_then([&](const auto& writer) { return writer->Remove(copy.path); });
    }
    HM_ASSIGN(State copy, copier.Copy(assigned_.at(item)));
    const std::scoped_lock lock(mutex_);
    verified_[item] = std::move(copy);
    return {};
  });
}

void RewriteSteps::TidyAfterUndo(const PlanStep& step) { access_.RemoveEmptyDirectories(RewriteOf(step).place); }

}  // namespace hivemend
