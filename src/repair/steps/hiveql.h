#pragma once

#include "repair/plan.h"

namespace hivemend {

/// Statements for Hive, each without its semicolon. They take the table's database to be the current one.
struct HiveQl {
  Strings statements;
  Strings rollback;
};

/// The table that a step's statements are for.
struct HiveQlTarget {
  std::string name;          ///< Quoted, without its database.
  const State& table;        ///< As it is before the plan.
  std::string_view version;  ///< Of Hive.

  /// The table, or one partition of it, as ALTER TABLE names that.
  std::string Naming(const std::string& item) const;
};

/// Fails on a step that HiveQL of this version cannot say. `table` is its state before the plan.
Result<HiveQl> HiveQlFor(const PlanStep& step, const State& table, std::string_view version);
/// The whole plan.
Result<HiveQl> HiveQlFor(const Plan& plan);

/// `state` has the partition's location.
std::string AddPartitionStatement(const HiveQlTarget& target, const std::string& partition, const State& state);
/// With the statements around them that keep Hive from deleting the files of a managed table.
Strings DropPartitionStatements(const HiveQlTarget& target, const PlanStep& step);

/// "`a` int COMMENT 'x'".
std::string HiveDefinition(const ColumnList& list, std::size_t i);
/// "(`a` int COMMENT 'x', `b` string)", from the column at `first` on.
std::string HiveDefinitions(const ColumnList& list, std::size_t first = 0);
/// "('k'='v')".
std::string HivePairs(const Parameters& parameters);
/// "('k', 'l')", of the keys that only the first has; empty if there are none.
std::string KeysGone(const Parameters& before, const Parameters& after);

}  // namespace hivemend
