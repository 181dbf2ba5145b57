#pragma once

#include "repair/plan/table_planner.h"

namespace hivemend {

/// Refuses a table whose files cannot be told apart by partition.
Status CheckDirectoriesAreOwn(const TablePlanner& planner);

/// Gives the planner the rewrite, with a quarantine, if its files may move and their copies fit. `example` is one of
/// them.
Status PlaceRewrite(TablePlanner& planner, Rewrite rewrite, const std::string& example);

/// The partition's position among the scanned ones.
std::uint32_t NumberOf(const TableFacts& facts, const std::string& partition);

}  // namespace hivemend
