#pragma once

#include "repair/run/run_context.h"

namespace hivemend {

/// Its one item is a migration's directory, which is whole once it has its metadata file.
class MigrationRunner : public StepRunner {
 public:
  explicit MigrationRunner(const RunContext& context) : context_(context) {}

  Result<std::vector<State>> Observe(const PlanStep& step, const Strings& items, Purpose purpose) override;
  Result<State> TargetState(const Change& change, const State& now) const override;
  Result<State> UndoTargetState(const JournalEntry& /*entry*/, const State& /*now*/) const override { return State(); }
  Status Write(const PlanStep& step, std::span<const Transition> transitions) override;
  bool IsExact(std::string_view /*field*/) const override { return false; }
  bool SettlesByLooking(const PlanStep& /*step*/) const override { return true; }

 private:
  const PlannedTable& TableOf(const PlanStep& step) const;
  Status Empty(const std::string& place) const;

  const RunContext& context_;
  Parameters properties_;  ///< The table's, when it was last observed.
};

}  // namespace hivemend
