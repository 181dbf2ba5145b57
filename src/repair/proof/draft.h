#pragma once

#include "model/plan.h"
#include "repair/proof/outlook.h"

namespace hivemend {

enum class Direction : std::uint8_t { kForward, kBack };

/// One scanned table in the preview's model, where steps can be tried. Whose values each file holds is settled once,
/// before any step erases the lists that tell.
class Draft {
 public:
  Draft(const Surroundings& surroundings, const TableFacts& scanned, RuleOptions options);
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() = default;

  /// Makes known the files of partitions that a step may add.
  void Learn(const TableFacts& unregistered);
  /// Says what moves will leave at a location.
  void Refill(const std::string& location, const Directory& directory);

  /// Applying a step twice is the same as once. Going back does not bring back a partition that was dropped.
  void Apply(const PlanStep& step, Direction direction = Direction::kForward);
  Outlook Examine() { return Outlook::Of(model_, *subject_, options_); }
  /// Examines the table after the steps, and puts it back.
  Outlook Try(const std::vector<PlanStep>& steps);

  Model& model() { return model_; }
  const Model& model() const { return model_; }
  ModelTable& subject() { return *subject_; }
  const ModelTable& subject() const { return *subject_; }
  const Table& table() const { return subject_->table; }
  const RuleOptions& options() const { return options_; }

 private:
  void AlterPartitions(const Change& change, Direction direction);

  Model model_;
  ModelTable* subject_;
  RuleOptions options_;
};

}  // namespace hivemend
