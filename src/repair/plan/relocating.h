#pragma once

#include "repair/plan/table_planner.h"

namespace hivemend {

/// Adds each of these tables and databases that has a location under the old prefix, if every new place can be proved,
/// and names what it cannot change. `is_whole` if the user has not narrowed it.
Status PlanRelocation(const PlanContext& context, const std::vector<const TableOutline*>& tables,
                      const std::vector<Database>& databases, PrefixChange change, bool is_whole, Plan& plan);

}  // namespace hivemend
