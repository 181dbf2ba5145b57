#pragma once

#include "repair/run/copier.h"
#include "repair/run/step_runner.h"

namespace hivemend {

/// The step that writes a verified copy of each file into the rewrite's quarantine, or its side directory. An item is
/// the old file's location, and its state is the copy's. A copy has a `source` only once this attempt has verified it.
class RewriteRunner : public StepRunner {
 public:
  using TargetOf = std::string (Rewrite::*)(std::string_view) const;

  RewriteRunner(const RunContext& context, TargetOf target_of);

  /// The one that the attempt's steps of this type share.
  static RewriteRunner& Of(RunContext& context, const StepType& type = step_type::kRewriteFiles);

  std::string TargetFor(const Rewrite& rewrite, std::string_view location) const {
    return std::invoke(target_of_, rewrite, location);
  }

  /// Says what the next table's items are.
  void Assign(std::vector<CopyJob> jobs);
  Copier& CopierOf(const std::string& table);

  Result<std::vector<State>> Observe(const PlanStep& step, const Strings& items, Purpose purpose) override;
  /// The change is to the item that it names. One that was not assigned is gone, and so its copy goes.
  Result<State> TargetState(const Change& change, const State& now) const override;
  Result<State> UndoTargetState(const JournalEntry& entry, const State& now) const override;
  Status Write(const PlanStep& step, std::span<const Transition> transitions) override;
  void TidyAfterUndo(const PlanStep& step) override;
  bool IsExact(std::string_view /*field*/) const override { return false; }
  Strings FoundOut() const override { return {state::kTarget, state::kReplacement, state::kRows, state::kChecksum}; }
  /// A request that lands late can only bring the same bytes to a place that nothing reads.
  bool SettlesByLooking(const PlanStep& /*step*/) const override { return true; }
  std::size_t LeastBatch() const override { return service_ ? SIZE_MAX : 4 * static_cast<std::size_t>(jobs_); }

 private:
  const Rewrite& RewriteOf(const PlanStep& step) const { return *plan_.RewriteOf(step.table); }

  Result<std::vector<Result<State>>> CopyOnWorkers(const PlanStep& step, const std::vector<CopyJob>& jobs);

  const FileAccess& access_;
  const Plan& plan_;
  int jobs_;
  CopyService service_;  ///< With none, it copies the files itself.
  TargetOf target_of_;
  std::map<std::string, Copier> copiers_;
  std::map<std::string, CopyJob> assigned_;
  std::mutex mutex_;
  std::map<std::string, State> verified_;  ///< Of the last batch.
};

}  // namespace hivemend
