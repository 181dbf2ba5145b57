#include "model/facts_builder.h"

#include <algorithm>

#include "model/location.h"

namespace hivemend {

void FactsBuilder::Keep(const std::shared_ptr<const StorageDescriptor>& storage) {
  if (kept_.insert(storage.get()).second) facts_.storages.push_back(storage);
}

bool FactsBuilder::IsInUsualPlace(const Partition& partition) const {
  const std::string_view root = facts_.DataLocation();
  const std::string_view location = partition.location;
  return partition.name.empty() || (location.size() == root.size() + 1 + partition.name.size() &&
                                    IsWithin(location, root) && location.ends_with(partition.name));
}

void FactsBuilder::AddPartition(Partition partition, const DirectoryFacts& directory, const BucketFiles& buckets) {
  Keep(partition.storage);
  std::string odd_location = IsInUsualPlace(partition) ? "" : std::move(partition.location);
  facts_.partitions.push_back({.name = std::move(partition.name),
                               .odd_location = std::move(odd_location),
                               .storage = partition.storage.get(),
                               .statistics = partition.statistics,
                               .directory = directory,
                               .buckets = buckets});
}

// Two partitions in their usual places cannot collide, so only the odd ones are resolved.
void FactsBuilder::FindPartitionsSharingFiles() {
  std::map<std::string, PartitionSet> by_place;
  const std::vector<PartitionFacts>& partitions = facts_.partitions;
  for (std::uint32_t i = 0; i < partitions.size(); ++i) {
    if (partitions[i].odd_location.empty() || partitions[i].directory.files == 0) continue;
    by_place[identity_of_(partitions[i].odd_location)].push_back(i);
  }
  const std::string root = by_place.empty() ? "" : identity_of_(facts_.DataLocation());
  for (auto& [place, sharers] : by_place) {
    if (IsWithin(place, root) && place != root) {
      const std::string name = place.substr(root.size() + 1);
      const auto usual = std::ranges::lower_bound(partitions, name, {}, &PartitionFacts::name);
      if (usual != partitions.end() && usual->name == name && usual->odd_location.empty()) {
        AddTo(sharers, {static_cast<std::uint32_t>(usual - partitions.begin())});
      }
    }
    if (sharers.size() > 1) facts_.partitions_sharing_files.push_back(std::move(sharers));
  }
}

SplitPath* FactsBuilder::FindSplitPath() {
  const Table& table = facts_.table;
  if (table.spark_path.empty() || HasPlaceholderLocation(table)) return nullptr;
  const std::string path = identity_of_(table.spark_path);
  if (path == identity_of_(table.location)) return nullptr;
  SplitPath& split = facts_.split_path.emplace();
  for (std::uint32_t i = 0; i < facts_.partitions.size(); ++i) {
    const std::string& location = facts_.partitions[i].odd_location;
    if (!location.empty() && IsWithin(identity_of_(location), path)) split.partitions_within.push_back(i);
  }
  return &split;
}

}  // namespace hivemend
