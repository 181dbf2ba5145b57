#include "repair/preconditions.h"

#include "model/location.h"
#include "model/shown_parameters.h"

namespace hivemend {

std::string ListingMark(const DirectoryFacts& directory) {
  if (directory.presence != Presence::kPresent) return directory.presence == Presence::kAbsent ? "absent" : "";
  return fmt::format("{}/{:016x}", directory.files, directory.listing);
}

void AddPreconditions(const TableFacts& facts, Preconditions& preconditions) {
  preconditions.table = Concealed(StateOf(facts.table));
  std::erase_if(preconditions.table, [](const auto& each) { return IsStatistic(each.first) || IsStamp(each.first); });
  std::map<const StorageDescriptor*, std::size_t> numbers;
  for (const PartitionFacts& partition : facts.partitions) {
    const std::string listing = ListingMark(partition.directory);
    if (!facts.table.IsPartitioned()) {
      if (!listing.empty()) preconditions.directories[facts.DataLocation()] = listing;
      continue;
    }
    if (!partition.storage->found_by.metastore) {
      if (!listing.empty())
        preconditions.directories[partition.odd_location.empty() ? JoinPath(facts.DataLocation(), partition.name)
                                                                 : partition.odd_location] = listing;
      continue;
    }
    if (numbers.try_emplace(partition.storage, numbers.size()).second)
      preconditions.storages.push_back(Concealed(StateOf(*partition.storage)));
    const std::string location = HasPlaceholderLocation(facts.table) && partition.odd_location.empty()
                                     ? JoinPath(facts.DataLocation(), partition.name)
                                     : partition.odd_location;
    preconditions.partitions.push_back({partition.name, numbers.at(partition.storage), location, listing});
  }
}

}  // namespace hivemend
