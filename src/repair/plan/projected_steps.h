#pragma once

#include "model/facts.h"
#include "repair/plan.h"

namespace hivemend {

inline constexpr const char* kProjectedFiles =
    "engines find its files by partition projection, which follows no move of them and no new location";

/// Whether the metastore lists each directory that projection leads to. A rewrite in place goes by that list.
bool IsWhollyRegistered(const TableFacts& facts);

/// Refuses what would leave a table's projection behind, and takes the partitions that are only projected out of the
/// steps.
Status FitToProjection(const TableFacts& facts, std::vector<PlanStep>& steps);

}  // namespace hivemend
