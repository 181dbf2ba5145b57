#include "scan/fingerprint.h"

#include "base/hash.h"

namespace hivemend {
namespace {

std::uint64_t HashOfStorage(const StorageDescriptor& storage, std::uint64_t hash) {
  for (const ColumnRecord& column : storage.columns->records) hash = Hash(column.name, Hash(column.type, hash));
  for (const auto& [key, value] : storage.serde_parameters) hash = Hash(key, Hash(value, hash));
  return Hash(storage.serde, Hash(storage.input_format, hash));
}

}  // namespace

Result<std::uint64_t> Fingerprint(const Warehouse& warehouse, const TableOutline& outline, bool only_names) {
  HM_ASSIGN(const Table table, warehouse.catalog().ReadTable(outline));
  std::uint64_t hash = HashOfStorage(*table.storage, Hash(table.location, Hash(table.spark_path, 0)));
  for (const auto& [key, value] : table.parameters) hash = Hash(key, Hash(value, hash));
  if (only_names)
    return warehouse.catalog().PartitionNames(table).transform(
        [&](const Strings& names) { return Hash(Join(names, "\n"), hash); });
  HM_TRY(warehouse.catalog().ReadPartitions(table, [&](const std::vector<Partition>& batch) {
    for (const Partition& each : batch) {
      const auto& [rows, files, bytes, accurate] = each.statistics;
      hash = Hash(fmt::format("{} {} {} {} {} {}", each.name, each.location, rows, files, bytes, accurate), hash);
      if (each.storage && each.storage != table.storage) hash = HashOfStorage(*each.storage, hash);
    }
  }));
  return hash;
}

}  // namespace hivemend
