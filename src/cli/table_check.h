#pragma once

#include "cli/session.h"
#include "model/table_outcome.h"
#include "rules/registry.h"

namespace hivemend {

TableOutcome ScanAndCheck(const ScanContext& context, const RuleOptions& options, const Rules& rules,
                          const TableOutline& outline);

}  // namespace hivemend
