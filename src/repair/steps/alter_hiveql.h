#pragma once

#include "repair/steps/hiveql.h"

namespace hivemend {

/// The ALTER TABLE statements that change the fields of a table or of its partitions, and those that change them back.
Result<HiveQl> AlterStatements(const PlanStep& step, const HiveQlTarget& target);

}  // namespace hivemend
