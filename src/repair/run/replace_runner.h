#pragma once

#include "repair/run/rewrite_runner.h"

namespace hivemend {

/// The step that moves each old file into the quarantine, and its copy to where it was. Directories stay, with all that
/// is set on them. An item is the file's location; one with a hidden name has no copy, and only goes. Its `place` is
/// where the old file is.
class ReplaceRunner : public StepRunner {
 public:
  /// A file that was merged into another has none.
  enum class Copies : std::uint8_t { kTakeTheirPlace, kNone };

  ReplaceRunner(RunContext& context, Copies copies);

  Result<std::vector<State>> Observe(const PlanStep& step, const Strings& items, Purpose purpose) override;
  /// The change has the `source` and `replacement` that were verified, and the `place` to go to.
  Result<State> TargetState(const Change& change, const State& now) const override;
  Result<State> UndoTargetState(const JournalEntry& entry, const State& now) const override;
  Status Write(const PlanStep& step, std::span<const Transition> transitions) override;
  bool IsExact(std::string_view field) const override { return field == state::kPlace || field == state::kListing; }
  Strings FoundOut() const override { return {state::kVersion, state::kReplacement, state::kSource}; }
  bool SettlesByLooking(const PlanStep& step) const override { return !IsRemote(step); }

 private:
  struct Places;

  std::string BackupOf(const PlanStep& step, const std::string& item) const;
  bool IsRemote(const PlanStep& step) const;
  Result<Places> PlacesOf(const PlanStep& step, const std::string& item) const;

  const FileAccess& access_;
  const Plan& plan_;
  RewriteRunner& copies_;
  bool has_copies_;
};

}  // namespace hivemend
