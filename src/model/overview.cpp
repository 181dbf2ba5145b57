#include "model/overview.h"

namespace hivemend {

TableState StateBy(const Finding& finding) {
  if (finding.severity == Severity::kNote) return TableState::kHealthy;
  if (finding.engines.empty()) return TableState::kAtRisk;
  const bool all_fail =
      std::ranges::all_of(finding.engines, [](const auto& each) { return each.second == Effect::kFails; });
  return all_fail ? TableState::kFailing : TableState::kWrong;
}

}  // namespace hivemend
