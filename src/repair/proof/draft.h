#pragma once

#include "repair/plan.h"
#include "repair/proof/simulation_result.h"

namespace hivemend {

/// One scanned table in the preview's model, where steps can be tried. Whose values each file holds is settled once,
/// before any step erases the lists that tell.
class Draft {
 public:
  Draft(const WarehouseView& warehouse_view, const TableFacts& scanned, RuleOptions options);
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() = default;

  /// Makes known the files of partitions that a step may add.
  void Learn(const TableFacts& unregistered);
  /// Says what moves will leave at a location.
  void Refill(const std::string& location, const Directory& directory);

  void DropPartitionsOf(const PlanStep& step);

  void Apply(const PlanStep& step, Direction direction = Direction::kForward);
  SimulationResult Examine() { return SimulationResult::Of(simulated_, *subject_, options_); }
  /// Examines the table after the steps, and puts it back.
  SimulationResult Try(const std::vector<PlanStep>& steps);

  SimulatedCatalog& simulated() { return simulated_; }
  const SimulatedCatalog& simulated() const { return simulated_; }
  SimulatedTable& subject() { return *subject_; }
  const SimulatedTable& subject() const { return *subject_; }
  const Table& table() const { return subject_->table; }
  const RuleOptions& options() const { return options_; }

 private:
  SimulatedCatalog simulated_;
  SimulatedTable* subject_;
  RuleOptions options_;
};

}  // namespace hivemend
