#pragma once

#include <set>

#include "repair/run/run_context.h"

namespace hivemend {

/// Where one item is to go from the state that it is found in.
using TargetFinder = std::function<Result<State>(const std::string& item, const State& now)>;

/// Carries out the batches of one step, in either direction: observe, journal, write, verify, journal.
class Executor {
 public:
  /// `entries` are this run's for the table. Items that they leave half done go on to where they were going.
  Executor(RunContext& context, const PlanStep& step, StepRunner& runner, const JournalEntries& entries);

  /// Those of the items that are not done yet.
  Strings Pending(Strings items) const;
  /// Gives the number of items that it changed. A failure leaves the journal true.
  Result<std::size_t> ExecuteBatch(const Strings& items, const TargetFinder& target_of);
  /// The number that ExecuteBatch would change. It only reads.
  Result<std::size_t> DryRun(const Strings& items, const TargetFinder& target_of);

  /// The items of a batch that was written, and did not read back the same.
  std::size_t garbled() const { return garbled_; }

 private:
  Result<std::vector<Transition>> Prepare(const Strings& items, const TargetFinder& target_of,
                                          StepRunner::Purpose purpose);
  Result<State> TargetOfBegun(const Transition& begun, const State& now) const;
  Status Record(const std::vector<Transition>& batch, std::int64_t in_doubt_until);
  Status AwaitLanding(const std::vector<Transition>& batch, const Error& silence);
  Status Confirm(const std::vector<Transition>& batch);

  RunContext& context_;
  const PlanStep& step_;
  StepRunner& runner_;
  std::set<std::string> done_;
  std::size_t garbled_ = 0;
  std::map<std::string, Transition> begun_;  ///< As journalled.
};

/// Whether every field of a journalled change that can be compared has its new value.
bool HasLanded(const State& from, const State& to, const State& now);

}  // namespace hivemend
