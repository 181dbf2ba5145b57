#include "operations/history/same_table.h"

#include <algorithm>

#include "rules/analysis/column_changes.h"

namespace hivemend {

Result<ColumnEras> FindSameTable(const Warehouse& now, const ColumnEra& sighting, std::vector<ColumnEras> named,
                                 const std::function<Result<std::vector<ColumnEras>>()>& like) {
  for (ColumnEras& eras : named) {
    if (eras.back().created == sighting.created) return std::move(eras);
  }
  HM_ASSIGN(std::vector<ColumnEras> renamed, sighting.created > 0 ? like() : std::vector<ColumnEras>());
  std::erase_if(renamed, [&](const ColumnEras& eras) {
    const TableOutline* const namesake = now.Named(eras.back().table);
    return namesake != nullptr && namesake->table.created == sighting.created;
  });
  if (renamed.size() == 1) return std::move(renamed[0]);
  return named.empty() ? ColumnEras() : std::move(named[0]);
}

void ReorderedPartitionFinder::Add(const std::string& name, const StorageDescriptor& storage) {
  if (storage.columns == table_.storage->columns) return;
  const auto [place, is_new] = places_.try_emplace(storage.columns);
  if (is_new && ColumnChanges::Between(storage.columns->fields, table_.columns()).shifts) {
    place->second = found_.size();
    found_.push_back({storage.columns});
  }
  if (const std::optional<std::size_t> index = place->second) found_[*index].names.push_back(name);
}

std::vector<ReorderedPartitions> ReorderedPartitionFinder::Take() && {
  for (ReorderedPartitions& each : found_) std::ranges::sort(each.names);
  return std::move(found_);
}

}  // namespace hivemend
