#include "model/facts.h"

#include <algorithm>
#include <iterator>

#include "model/location.h"

namespace hivemend {

std::optional<Depth> DepthNamed(std::string_view name) {
  const auto* const found = std::ranges::find(kDepthNames, name);
  return found == kDepthNames.end() ? std::nullopt : std::optional(static_cast<Depth>(found - kDepthNames.begin()));
}

std::string TableFacts::LocationOf(std::uint32_t partition) const {
  const PartitionFacts& facts = partitions[partition];
  return facts.odd_location.empty() ? JoinPath(DataLocation(), facts.name) : facts.odd_location;
}

DirectoryFacts TableFacts::Totals() const {
  DirectoryFacts totals{.presence = root, .rows_exact = true};
  for (const PartitionFacts& partition : partitions) {
    const DirectoryFacts& directory = partition.directory;
    totals.files += directory.files;
    totals.bytes += directory.bytes;
    totals.rows += directory.rows;
    totals.rows_exact = totals.rows_exact && directory.rows_exact;
    totals.newest = std::max(totals.newest, directory.newest);
  }
  return totals;
}

void AddTo(PartitionSet& set, const PartitionSet& more) {
  PartitionSet both;
  std::ranges::set_union(set, more, std::back_inserter(both));
  set = std::move(both);
}

void Append(PartitionSet& set, std::uint32_t partition) {
  if (set.empty() || set.back() != partition) set.push_back(partition);
}

}  // namespace hivemend
