#pragma once

#include "repair/run/file_access.h"
#include "repair/run/step_runner.h"

namespace hivemend {

/// The steps that move files. An item is the location that a thing starts from: a whole tree where the store can rename
/// one, and each of its objects where it cannot.
class MoveRunner : public StepRunner {
 public:
  explicit MoveRunner(const FileAccess& access) : access_(access) {}

  Result<std::vector<Change>> Itemise(const PlanStep& step, const JournalEntries& entries,
                                      std::set<std::string>& taken) const override;
  Result<std::vector<State>> Observe(const PlanStep& step, const Strings& items, Purpose purpose) override;
  Result<State> TargetState(const Change& change, const State& now) const override;
  Result<State> UndoTargetState(const JournalEntry& entry, const State& now) const override;
  Status Write(const PlanStep& step, std::span<const Transition> transitions) override;
  void TidyAfterUndo(const PlanStep& step) override;
  bool IsExact(std::string_view field) const override { return field == state::kPlace || field == state::kListing; }
  bool SettlesByLooking(const PlanStep& step) const override { return !IsRemote(step); }

 private:
  struct Way;

  bool IsRemote(const PlanStep& step) const;
  Result<std::vector<Way>> WaysOf(const PlanStep& step, const Strings& items) const;
  Status Move(const Way& way, const Transition& change) const;

  const FileAccess& access_;
  Purpose purpose_ = Purpose::kToLook;  ///< Of the last look.
};

}  // namespace hivemend
