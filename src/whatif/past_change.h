#pragma once

#include "model/difference.h"
#include "rules/registry.h"

namespace hivemend {

/// The warnings and errors that a change of the metastore brought, if the files are as the earlier version declares
/// them.
Findings JudgePastChange(const TableVersions& versions, const RuleOptions& options);

}  // namespace hivemend
