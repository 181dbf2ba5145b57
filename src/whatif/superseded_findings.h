#pragma once

#include "whatif/dependents.h"
#include "whatif/worsening.h"

namespace hivemend {

/// Findings whose weight depends on what the rest of the scripts do. Each is known by its place in one list.
class SupersededFindings {
 public:
  using Examine = std::function<Findings(SimulatedTable&)>;

  void OfTable(std::size_t finding, SimulatedTable& subject) { of_tables_.emplace_back(finding, &subject); }
  void OfStalePartitions(std::size_t finding, SimulatedTable& subject) {
    of_partitions_.push_back({finding, &subject, writes_.size()});
  }
  void OfView(std::size_t finding, StatementEffects::BrokenView broken) {
    of_views_.emplace_back(finding, std::move(broken));
  }
  void NoteWrite(const SimulatedTable& subject, std::string partition) {
    writes_.emplace_back(&subject, std::move(partition));
  }

  /// Lowers to notes those that later statements made good.
  void Apply(Findings& findings, SimulatedCatalog& simulated, const Lineage& lineage, const Examine& examine) const;

 private:
  struct Stale {
    std::size_t finding;
    SimulatedTable* subject;
    std::size_t first_write;
  };

  std::string_view ExcuseFor(const Stale& stale) const;

  std::vector<std::pair<std::size_t, SimulatedTable*>> of_tables_;
  std::vector<Stale> of_partitions_;
  std::vector<std::pair<std::size_t, StatementEffects::BrokenView>> of_views_;
  std::vector<std::pair<const SimulatedTable*, std::string>> writes_;
};

}  // namespace hivemend
