#include "whatif/ddl/execution.h"

namespace hivemend {
namespace {

/// What Athena's manual lists as unsupported, or leaves out of its grammar; empty for the rest.
std::string_view MissingAlteration(const AlterTable& alter) {
  const Alteration& change = alter.change;
  if (alter.cascade) return "CASCADE";
  if (alter.ChangesColumns() && !alter.partition.empty()) return "change of a partition's columns";
  if (std::holds_alternative<RenameTable>(change)) return "RENAME TO";
  if (std::holds_alternative<DropColumns>(change)) return "DROP COLUMN";
  if (std::holds_alternative<Bucketing>(change)) return "CLUSTERED BY in ALTER TABLE";
  if (std::holds_alternative<Skew>(change)) return "SKEWED BY";
  if (std::holds_alternative<ExchangePartitions>(change)) return "EXCHANGE PARTITION";
  if (std::holds_alternative<SetFormat>(change)) return "SET FILEFORMAT or SET SERDEPROPERTIES";
  const auto* upkeep = std::get_if<Upkeep>(&change);
  const bool is_missing =
      upkeep != nullptr && upkeep->kind >= Upkeep::Kind::kCompact && upkeep->kind <= Upkeep::Kind::kUnarchive;
  return is_missing ? "COMPACT, CONCATENATE or ARCHIVE" : "";
}

}  // namespace

Status CheckAthenaRuns(Execution& run, const Statement& statement) {
  std::string_view missing;
  if (const auto* alter = statement.If<AlterTable>()) {
    HM_ASSIGN(const SimulatedTable* const subject, run.simulated.Open(alter->table.FullName()));
    if (!IsOfTableFormat(KindOf(subject->table))) missing = MissingAlteration(*alter);
  } else if (const auto* create = statement.If<CreateTable>()) {
    if (create->like) missing = "CREATE TABLE LIKE";
    if (!create->external && !create->query && !create->properties.contains("table_type"))
      missing = "managed tables; write CREATE EXTERNAL TABLE";
    if (create->external && create->location.empty()) missing = "default LOCATION";
  } else if (const auto* insert = statement.If<Insert>()) {
    if (std::ranges::any_of(insert->targets, &InsertTarget::overwrite)) missing = "INSERT OVERWRITE";
  } else if (statement.If<Truncate>() != nullptr) {
    missing = "TRUNCATE";
  }
  return missing.empty() ? Status() : Invalid("Athena has no {}", missing);
}

}  // namespace hivemend
