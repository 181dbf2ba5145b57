#pragma once

#include "repair/plan/table_planner.h"
#include "types/datetime.h"

namespace hivemend {

struct CleaningOptions {
  static constexpr std::int64_t kDefaultAge = 3 * kSecondsPerDay;

  Strings roots;
  bool sees_all_tables = false;
};

/// Adds a move into quarantine for each orphan that is older than the plan's `older_than`. It plans none unless every
/// metastore was read whole and every directory listed.
void PlanCleaning(const PlanContext& context, const CleaningOptions& options, Plan& plan);

}  // namespace hivemend
