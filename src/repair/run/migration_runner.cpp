#include "repair/run/migration_runner.h"

#include "model/shown_parameters.h"
#include "repair/run/iceberg_writing.h"

namespace hivemend {
namespace {

constexpr const char* kIsWhole = "whole";

/// The metastore keeps them all. Iceberg's engines show and pass on those of the metadata file, which has no secrets.
Parameters PropertiesFrom(const State& table) {
  Parameters properties = FieldsUnder(table, state::kParameter);
  std::erase_if(properties, [](const auto& each) {
    const auto& [key, value] = each;
    const std::string field = state::kParameter + key;
    return IsStatistic(field) || IsStamp(field) || HoldsSecret(field, value) || key.starts_with("spark.sql.") ||
           key.starts_with("hivemend.") || key.starts_with("avro.schema.") ||
           Contains({"EXTERNAL", "external.table.purge", "discover.partitions", "partition.retention.period",
                     "table_type", "storage_handler", "bucketing_version", "format-version", "uuid", "columns",
                     "columns.types", kMetadataPointer},
                    key);
  });
  return properties;
}

}  // namespace

const PlannedTable& MigrationRunner::TableOf(const PlanStep& step) const {
  return *std::ranges::find(context_.plan.tables, step.table, &PlannedTable::name);
}

Result<std::vector<State>> MigrationRunner::Observe(const PlanStep& step, const Strings& items, Purpose purpose) {
  const Migration& migration = *TableOf(step).migration;
  if (purpose == Purpose::kToWrite) {
    HM_ASSIGN(properties_, context_.catalog.ReadTable(step.table).transform(PropertiesFrom));
  }
  HM_ASSIGN(const Inventory found, context_.files.Reach(migration.place).and_then(&Address::TakeInventory));
  State state;
  if (!found.empty()) state[state::kExists] = "true";
  if (std::ranges::contains(found, migration.MetadataLocation().substr(migration.place.size()), &InventoryItem::suffix))
    state[kIsWhole] = "true";
  return std::vector(items.size(), state);
}

Result<State> MigrationRunner::TargetState(const Change& /*change*/, const State& now) const {
  if (!now.empty() && !now.contains(kIsWhole))
    return Invalid("it is there already, and this run did not make it; plan again");
  return State{{state::kExists, "true"}, {kIsWhole, "true"}};
}

Status MigrationRunner::Empty(const std::string& place) const {
  HM_ASSIGN(const Address top, context_.files.Reach(place));
  HM_ASSIGN(Inventory files, top.TakeInventory());
  HM_ASSIGN(const std::unique_ptr<StoreWriter> writer, context_.files.WriterFor(top));
  // The metadata goes before the copies that it names, and each directory after what is in it.
  std::ranges::sort(files, std::greater(), [](const InventoryItem& each) {
    return std::pair(each.suffix.ends_with(".json"), std::string_view(each.suffix));
  });
  for (const InventoryItem& file : files) HM_TRY(writer->Remove(top.path + file.suffix));
  return {};
}

Status MigrationRunner::Write(const PlanStep& step, std::span<const Transition> transitions) {
  if (transitions.empty()) return {};
  const PlannedTable& table = TableOf(step);
  return transitions[0].to.empty() ? Empty(table.migration->place) : WriteIceberg(context_, table, properties_);
}

}  // namespace hivemend
