#pragma once

#include "repair/plan/table_planner.h"

namespace hivemend {

/// Partitions that were written within this time are left alone, unless --quiet-for says otherwise.
inline constexpr std::int64_t kDefaultQuietForCompaction = 3600;

/// Whether a directory's listing alone leaves it possible that merging gains anything.
bool MayGainByMerging(const PartitionFacts& partition, const Compaction& compaction);

/// Whether it was written within so many seconds.
bool IsTooYoungToMerge(const PartitionFacts& partition, std::int64_t quiet_seconds);

/// Plans the merging of the small files of each partition that is old enough and sound, and declines the unsound.
Status ProposeCompaction(TablePlanner& planner, std::int64_t quiet_seconds);

/// Has a rewrite merge its small files too.
Status AddCompaction(TablePlanner& planner, Rewrite& rewrite);

}  // namespace hivemend
