#pragma once

#include "repair/plan/table_planner.h"

namespace hivemend {

// What every change of columns comes to: statistics, the table's list, and the lists of the partitions that can follow.

struct ColumnChange {
  std::string rule;
  std::string summary;
  Evidence evidence;
  std::vector<ColumnRecord> columns;
  Renames renames;
  Strings distrusted;  ///< Columns whose statistics go although they keep their name and type.
  bool must_cure = false;
};

using PartitionsByList = std::map<const ColumnList*, Strings>;

/// Refuses a table whose columns are not the metastore's to change, or whose files are not all known.
Status CheckColumnsAreOurs(const TablePlanner& planner, bool needs_files = true);
/// Gives the table these columns, and every partition whose files then read rightly. It declines the others.
Status ProposeColumns(TablePlanner& planner, const ColumnChange& change);
/// The table with these columns, in Spark's copy too.
Result<Table> WithColumns(Table table, const std::vector<ColumnRecord>& columns);
PlanStep CascadeStep(const ColumnChange& change, const PartitionsByList& partitions);
/// They go first and on their own, since a server would drop them in passing, before the journal had them.
std::vector<PlanStep> StatisticsSteps(const TablePlanner& planner, const ColumnChange& change,
                                      const PartitionsByList& cascading);
/// The table with Spark's copy of its columns written anew, if it has one.
Result<Table> WithFreshSparkSchema(Table table);
/// Where the draft's columns move over files without column names, tells every history of the table that it is meant.
Table WithReorderedMark(const TablePlanner& planner, const Renames& renames, Table after);
/// The step that drops the statistics of some columns, in the partitions named or the table itself.
PlanStep StatisticsStep(std::string rule, Strings items, const Strings& columns, Evidence evidence);

}  // namespace hivemend
