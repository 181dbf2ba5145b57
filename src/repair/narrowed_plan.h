#pragma once

#include "model/partition_filter.h"
#include "repair/plan.h"

namespace hivemend {

/// The plan as it would be if its tables had only the partitions that the filter selects. A table that lacks one of the
/// filter's keys stays whole. It must be sealed again.
Result<Plan> Narrowed(Plan plan, const PartitionFilter& filter);

/// The directories whose files a table's plan was proved against.
Strings DirectoriesOf(const PlannedTable& table);

}  // namespace hivemend
