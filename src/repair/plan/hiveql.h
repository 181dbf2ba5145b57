#pragma once

#include "model/plan.h"

namespace hivemend {

/// Statements for Hive, each without its semicolon. They take the table's database to be the current one.
struct HiveQl {
  Strings statements;
  Strings rollback;
};

/// Fails on a step that HiveQL of this version cannot say. `table` is its state before the plan.
Result<HiveQl> HiveQlFor(const PlanStep& step, const State& table, std::string_view version);
/// The whole plan.
Result<HiveQl> HiveQlFor(const Plan& plan);

/// "(`a` int COMMENT 'x', `b` string)", from the column at `first` on.
std::string HiveDefinitions(const ColumnList& list, std::size_t first = 0);
/// "('k'='v')".
std::string HivePairs(const Parameters& parameters);

}  // namespace hivemend
