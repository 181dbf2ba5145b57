#include "base/wording.h"
#include "whatif/ddl/execution.h"

namespace hivemend {

Status Run(Execution& run, const ChangeRows& change) {
  HM_ASSIGN(const SimulatedTable* const subject, run.simulated.Open(change.table.FullName()));
  const Table& table = subject->table;
  const TableKind kind = KindOf(table);
  if (kind == TableKind::kStorageHandler) return {};
  if (kind == TableKind::kAcid && !run.runner.ddl().changes_rows_of_acid)
    return Invalid("it cannot write Hive's transactional tables");
  // Hive 3 makes a managed ORC table transactional where the site says so.
  const bool may_be_acid = !subject->stored && !run.runner.IsSpark() && !run.runner.ddl().acid_needs_buckets &&
                           table.storage->input_format.contains("Orc") && !table.parameters.contains("transactional") &&
                           table.DropDeletesData();
  if (may_be_acid) return {};
  if (kind != TableKind::kAcid && !IsOfTableFormat(kind))
    return Invalid("{} needs a transactional table or a table format, and {} is neither", change.verb,
                   table.FullName());
  for (const std::string& name : kind == TableKind::kAcid ? change.columns : Strings()) {
    if (FindField(table.keys(), name) || Contains(table.storage->bucket_columns, name))
      return Invalid("it cannot update {}, by which the table is partitioned or bucketed", name);
    if (!subject->types_guessed && !FindField(table.columns(), name))
      return Invalid("{}", NoSuch("column", name, NamesOf(table.columns())));
  }
  return {};
}

Status CheckTransactional(const Execution& run, const Table& table) {
  if (!IsTrue(table.parameters, "transactional") || run.runner.IsSpark()) return {};
  if (IsTrue(table.parameters, "EXTERNAL")) return Invalid("an external table cannot be transactional");
  const bool only_inserts = Lower(Lookup(table.parameters, "transactional_properties")) == "insert_only";
  // Hive 1.2 says so only when the table is written.
  if (run.simulated.metastore_version.starts_with('1') || only_inserts) return {};
  if (!table.storage->input_format.contains("Orc")) return Invalid("a transactional table must be stored as ORC");
  if (run.runner.ddl().acid_needs_buckets && table.storage->bucket_columns.empty())
    return Invalid("a transactional table must be bucketed");
  return {};
}

}  // namespace hivemend
