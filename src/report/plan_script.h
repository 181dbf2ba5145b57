#pragma once

#include "repair/plan.h"

namespace hivemend {

/// A script for Hive. Run whole, it makes the changes: the queries and the rollback stand in comments.
std::string ScriptOf(const Plan& plan, const Strings& statements, const Strings& rollback);

}  // namespace hivemend
