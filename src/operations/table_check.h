#pragma once

#include "operations/session.h"
#include "rules/registry.h"
#include "scan/table_outcome.h"

namespace hivemend {

/// With `draws`, a table that has a warning or an error gets its picture.
TableOutcome ScanAndCheck(const ScanContext& context, const RuleOptions& options, const Rules& rules,
                          const TableOutline& outline, bool draws = false);

}  // namespace hivemend
