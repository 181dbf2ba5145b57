#pragma once

#include "repair/plan/column_steps.h"

namespace hivemend {

struct RewriteRequest {
  ColumnChange change;     ///< The columns that the table has afterwards, which may be its present ones.
  Strings partitions;      ///< Sorted.
  bool takes_all = false;  ///< None of them may be left out.
};

/// Plans the rewrite of those of the partitions that every chosen engine then reads rightly, and declines the others.
/// It fails, and plans nothing, on what bears on the whole table.
Status ProposeRewrite(TablePlanner& planner, const RewriteRequest& request);

}  // namespace hivemend
