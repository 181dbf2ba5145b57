#pragma once

#include "cli/session.h"
#include "model/table_outcome.h"
#include "rules/registry.h"

namespace hivemend {

/// With `draws`, a table that has a warning or an error gets its picture.
TableOutcome ScanAndCheck(const ScanContext& context, const RuleOptions& options, const Rules& rules,
                          const TableOutline& outline, bool draws = false);

}  // namespace hivemend
