#pragma once

#include "model/finding.h"
#include "sql/script.h"
#include "sql/statement.h"

namespace hivemend {

/// A statement's "hivemend:" comments that mean nothing, and so do not do what their writer expects.
std::vector<NotChecked> FaultyDirectives(const Statement& statement, const Script& script);

}  // namespace hivemend
