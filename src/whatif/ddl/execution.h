#pragma once

#include <functional>

#include "model/table_kind.h"
#include "rules/statement_case.h"
#include "whatif/ddl/runner.h"
#include "whatif/simulated_catalog.h"

namespace hivemend {

// Statements, run on the model as an engine would run them. A failure of kInvalid or kAbsent is the engine's refusal,
// and leaves the model as it was. Any other means that the outcome is not known.

using Renames = std::map<std::string, std::string>;

/// Stands for the value of a partition key that the rows or a variable decide.
inline constexpr std::string_view kSomeValue = "(any)";
inline bool IsStandIn(const std::string& partition_name) { return partition_name.contains(kSomeValue); }

struct Execution {
  SimulatedCatalog& simulated;
  const ScriptRunner& runner;
  ShapeResolver& shapes;
  StatementEffects& effects;
  /// To be called before a table is changed in a way that may change what it reads as; with the names of the only
  /// partitions that can be affected, if those are few.
  std::function<void(SimulatedTable&, std::optional<Strings>)> watch;
  Renames renames;  ///< Of the columns of the table watched.
  SimulatedTable* created = nullptr;
  std::vector<std::pair<SimulatedTable*, std::string>> written_partitions;
};

// create.cpp
Status Run(Execution& run, const CreateDatabase& create);
Status Run(Execution& run, const CreateTable& create);
Status Run(Execution& run, const CreateView& create);

// drop.cpp
Status Run(Execution& run, const DropDatabase& drop);
Status Run(Execution& run, const Drop& drop);
Status Run(Execution& run, const Truncate& truncate);
Status Alter(Execution& run, SimulatedTable& subject, const DropPartitions& drop);

/// The other tables that lose files when these places are deleted.
Strings VictimsOf(const SimulatedCatalog& simulated, const Table& table, const std::vector<Partition>& places);
/// Notes the files at places that the table gives up, unless another table reaches them.
void NoteLeftover(Execution& run, const Table& table, const std::vector<Partition>& places);

// insert.cpp
Status Run(Execution& run, const Insert& insert);
/// Puts files of the table's columns and format at a location.
void WriteFiles(Execution& run, SimulatedTable& subject, const std::string& location, bool overwrite);

// alter.cpp
Status Run(Execution& run, const AlterTable& alter);

// athena.cpp
Status CheckAthenaRuns(Execution& run, const Statement& statement);

// upkeep.cpp
Status Run(Execution& run, const IndexChange& change);
Status Alter(Execution& run, SimulatedTable& subject, const PartitionSpec& spec, const Upkeep& upkeep);
Status Alter(Execution& run, SimulatedTable& subject, const Skew& skew);

// constraints.cpp
Status Alter(Execution& run, SimulatedTable& subject, const Constraint& constraint);
Status Alter(Execution& run, SimulatedTable& subject, const DropConstraint& drop);

// transactions.cpp
Status Run(Execution& run, const ChangeRows& change);
/// Refuses a table that is marked transactional and cannot be.
Status CheckTransactional(const Execution& run, const Table& table);

// table_formats.cpp
inline bool IsOfTableFormat(TableKind kind) { return kind >= TableKind::kIceberg && kind <= TableKind::kPaimon; }
/// A change of its columns, which moves no value, since the format knows each by an id.
Status AlterFormatsColumns(SimulatedTable& subject, const Alteration& change);

// columns.cpp
Status AlterColumns(Execution& run, SimulatedTable& subject, const AlterTable& alter);
/// Refuses names that a table cannot have together.
Status CheckNames(const std::vector<ColumnRecord>& columns, const ColumnList& keys);
std::vector<ColumnRecord> RecordsOf(const ColumnDefinitions& columns);
std::vector<ColumnRecord> RecordsOf(const Fields& columns);
/// Keeps track of whose values the table's files hold, where one list replaces another with no word of renames.
void InferRenames(Execution& run, SimulatedTable& subject, const Fields& before);

/// Notes that the columns of the table's files now go by new names.
void ApplyRenames(SimulatedTable& subject, const Renames& renames);
/// Gives every partition the table's columns.
void Cascade(SimulatedTable& subject);

// sources.cpp
/// Refuses a statement that selects what is not there.
Status CheckSources(Execution& run, const Statement& statement);

// type_check.cpp
/// The metastore's own check, which compares the two lists by position.
Status CheckTypeChange(Execution& run, const Fields& before, const Fields& after);
/// What that check objects to where it is on; empty if nothing.
std::string TypeCheckObjection(std::string_view metastore_version, const Fields& before, const Fields& after);

// rename.cpp
Status Alter(Execution& run, SimulatedTable& subject, const RenameTable& rename);
Status AlterPartitionName(Execution& run, SimulatedTable& subject, const PartitionSpec& from, const PartitionSpec& to);

// partitions.cpp
Status Alter(Execution& run, SimulatedTable& subject, const AddPartitions& add);
Status Alter(Execution& run, SimulatedTable& subject, const ExchangePartitions& exchange);
Status Alter(Execution& run, SimulatedTable& subject, const RetypeKey& retype);
/// Refuses values that a new partition cannot have.
Status CheckPartitionValues(const Execution& run, const Table& table, const PartitionSpec& spec);
/// Refuses a spec that names other keys than the table's first ones, in their order.
Status CheckLeadingKeys(const Table& table, const PartitionSpec& spec);
bool HasUnknownValue(const PartitionSpec& spec);
/// The name of the one partition that a spec with a value for every key stands for.
Result<std::string> PartitionNamed(const Table& table, const PartitionSpec& spec);
/// Those whose columns are not the table's, by name.
Strings StalePartitions(const SimulatedTable& subject);
/// The partitions that a spec covers, which may leave keys out. An empty one covers all.
Result<std::vector<Partition*>> PartitionsCovered(SimulatedTable& subject, const PartitionSpec& spec);
/// The same for a statement that is about to change them, and needs at least one.
Result<std::vector<Partition*>> WatchPartitions(Execution& run, SimulatedTable& subject, const PartitionSpec& spec);
/// Gives each partition the storage that `change` makes of its own. Those that shared one still do.
Status ChangeStorages(const std::vector<Partition*>& partitions,
                      const std::function<Status(StorageDescriptor&)>& change);

// formats.cpp
/// The columns as Hive's serde reports them: Avro has no small integers.
std::shared_ptr<const ColumnList> ReportedColumns(const StorageDescriptor& storage);
/// Applies ROW FORMAT, STORED AS and their kin.
Status ApplyFormat(const ScriptRunner& runner, const FormatClause& format, StorageDescriptor& storage);
/// Brings the columns into line with a serde that has its own idea of them.
void DeriveColumns(const Table& table, StorageDescriptor& storage);

// spark_tables.cpp
/// The columns as Spark has them: its own copy for a table made with USING, else mostly the metastore's.
Fields ColumnsInSpark(const ScriptRunner& runner, const Table& table);
/// The list that tells the metastore nothing, for a table whose columns only Spark is to know.
std::shared_ptr<const ColumnList> SparkPlaceholderColumns();
/// Whether the engine puts the table's new files under `path`, and not under LOCATION.
bool WritesToSparkPath(const ScriptRunner& runner, const Table& table);
bool SparkDiscoversPartitions(const Table& table);
/// Spark writes back whatever it alters in its own way. This is what that changes besides.
void SaveAsSparkDoes(Table& table);
/// It writes a partition back with the table's columns, as CASCADE would.
void SavePartition(const Execution& run, const Table& table, Partition& partition);
/// Spark fails to open a Hive table whose Parquet or ORC directory is not there. From version 3 it opens one that it
/// moves.
Status CheckSparkFindsFiles(Execution& run, const Table& table);
void WriteSparkSchema(const ScriptRunner& runner, const Fields& columns, Table& table);
/// Makes the table one that Spark made with USING.
void MakeDataSource(const ScriptRunner& runner, const std::string& provider, const Parameters& options, Table& table);

}  // namespace hivemend
