#pragma once

#include "repair/proof/draft.h"
#include "scan/table_scan.h"

namespace hivemend {

/// Refuses an undo that would hide or misalign what came after the run. `later` names the partitions that changed
/// since, or the table with an empty name. The steps are in the order that they were applied.
Status CheckUndoSpares(const ScanContext& context, Draft& today, const std::vector<const PlanStep*>& steps,
                       const Strings& later);

}  // namespace hivemend
