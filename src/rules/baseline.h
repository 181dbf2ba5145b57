#pragma once

#include <functional>

#include "model/report.h"

namespace hivemend {

/// Leaves in the report only what is new since the baseline, or has got worse: more severe, or spread to further
/// columns or partitions. An old finding that is gone counts as fixed only if `rechecked` says that this run would
/// have found it again.
void ApplyBaseline(Report& report, const Report& baseline, const std::function<bool(const Finding&)>& rechecked);

}  // namespace hivemend
