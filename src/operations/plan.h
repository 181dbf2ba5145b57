#pragma once

#include "operations/session.h"
#include "repair/plan/cleaning.h"
#include "repair/plan/table_planner.h"

namespace hivemend {

/// What every kind of plan may be told.
struct PlanRequest {
  ScanRequest scan;
  RuleChoice rules;
  bool repairs_notes = false;
  bool as_hiveql = false;  ///< Only what HiveQL can say may be planned.
  bool lifts_type_check = false;
  bool makes_backup_table = false;
  std::optional<Via> via;
  bool compacts = false;
  std::uint64_t target_size = Compaction::kDefaultTarget;
  std::string quarantine;
  std::optional<std::int64_t> quiet_seconds;

  // Overrides: what only the user can know, each as it was typed.
  Strings file_columns;
  Strings renamed;
  Strings fills;
  bool nulls_unplaced = false;
  bool drops_buckets = false;
  bool cuts_nanoseconds = false;
  std::string keep;
  bool adds_columns = false;  ///< So `file_columns` may name some that the table lacks.

  std::string options_given;  ///< To repeat where a plan asks for a further option.
};

struct ReorderRequest {
  Strings columns;  ///< All of them. Or else `moved` says what changes.
  Strings moved;
  std::string after;
  bool is_first = false;
  std::string view_name;
};

struct CleanRequest {
  Strings roots;
  Strings other_metastores;
  std::int64_t older_than = CleaningOptions::kDefaultAge;
  bool sees_all_tables = false;
};

// These only read. The plan is not sealed yet.

Result<Plan> MakeRepairPlan(const Connection& connection, const PlanRequest& request, Observer& observer);
Result<Plan> MakeAlterPlan(const Connection& connection, PlanRequest request, const ScriptSources& sources,
                           Observer& observer);
Result<Plan> MakeReorderPlan(const Connection& connection, const PlanRequest& request, const ReorderRequest& reorder,
                             Observer& observer);
Result<Plan> MakeCompactionPlan(const Connection& connection, PlanRequest request, Observer& observer);
Result<Plan> MakeMigrationPlan(const Connection& connection, const PlanRequest& request, Observer& observer);
Result<Plan> MakeRenamePlan(const Connection& connection, PlanRequest request, const std::string& new_name,
                            Observer& observer);
Result<Plan> MakeRelocationPlan(const Connection& connection, PlanRequest request, PrefixChange change,
                                Observer& observer);
Result<Plan> MakeCleanPlan(const Connection& connection, const PlanRequest& request, const CleanRequest& clean,
                           Observer& observer);

}  // namespace hivemend
