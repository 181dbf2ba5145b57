#pragma once

#include <set>
#include <span>

#include "repair/run.h"

namespace hivemend {

/// How steps of some type look at their items and change them. The executor does the rest: batches, the journal,
/// verification, doubt, resuming and undoing.
class StepRunner {
 public:
  enum class Purpose : std::uint8_t { kToLook, kToWrite };

  virtual ~StepRunner() = default;

  /// The step's changes, in the items that are journalled. `taken` holds, and gains, those of the table's earlier
  /// steps.
  virtual Result<std::vector<Change>> Itemise(const PlanStep& step, const JournalEntries& /*entries*/,
                                              std::set<std::string>& /*taken*/) const {
    return step.changes;
  }

  /// The items as they are now. With kToWrite, a Write must follow.
  virtual Result<std::vector<State>> Observe(const PlanStep& step, const Strings& items, Purpose purpose) = 0;
  /// What the plan makes of an item, which is `now` if there is nothing to do. Fails if it is not as the plan found it.
  virtual Result<State> TargetState(const Change& change, const State& now) const = 0;
  /// What undoing a journalled change makes of it. Fails if that would overwrite a later change.
  virtual Result<State> UndoTargetState(const JournalEntry& entry, const State& now) const = 0;
  /// After kUnreadable it is not known how much was written.
  virtual Status Write(const PlanStep& step, std::span<const Transition> transitions) = 0;
  virtual void TidyAfterUndo(const PlanStep& /*step*/) {}

  /// Whether a field must read back as it was written.
  virtual bool IsExact(std::string_view field) const = 0;
  /// The fields whose values are known only after the write, and that the journal then keeps.
  virtual Strings FoundOut() const { return {}; }
  /// For a kind whose items are worked on side by side, or sent together. Batches are multiples of it.
  virtual std::size_t LeastBatch() const { return 1; }
  /// Whether observing to write tells for good what became of a write that got no answer.
  virtual bool SettlesByLooking(const PlanStep& step) const = 0;
};

/// "its X changed from [A] to [B]".
std::string ChangeWords(std::string_view field, std::optional<std::string_view> was,
                        std::optional<std::string_view> is);
/// "the table", "partition dt=1", or a location.
std::string ItemWords(const std::string& item);

}  // namespace hivemend
