#include "scan/left_directories.h"

#include <algorithm>

#include "scan/directory_scan.h"

namespace hivemend {
namespace {

auto TimeOf(const ListedFile& file) { return std::pair(file.modified, file.fine.nanoseconds); }

Result<DirectoryFacts> WrittenSinceSwitch(const Resolver& resolver, const std::string& home, const std::string& side) {
  const auto list = [&](const std::string& location) {
    return resolver.Resolve(location).and_then([](const Address& address) { return ListTree(address); });
  };
  HM_ASSIGN(Listing old, list(home));
  HM_ASSIGN(const Listing copies, old.files.empty() ? Listing() : list(side));
  if (copies.files.empty()) return DirectoryFacts();
  const auto switched_at = TimeOf(std::ranges::max(copies.files, {}, TimeOf));
  std::erase_if(old.files, [&](const ListedFile& file) { return TimeOf(file) <= switched_at; });
  return Summarise(old);
}

}  // namespace

Strings FindLeftDirectories(const ScanContext& context, TableFacts& facts, UncheckedList& unchecked) {
  Strings names;
  Strings sides;
  for (std::uint32_t i = 0; i < facts.partitions.size(); ++i) {
    const PartitionFacts& partition = facts.partitions[i];
    if (partition.directory.presence != Presence::kPresent ||
        (facts.table.IsPartitioned() && partition.odd_location.empty()))
      continue;
    const std::string location = facts.LocationOf(i);
    if (RootBeside(location).empty()) continue;
    names.push_back(partition.name);
    sides.push_back(location);
  }
  const auto home_of = [&](std::size_t i) {
    return names[i].empty() ? std::string(RootBeside(sides[i])) : JoinPath(RootBeside(sides[i]), names[i]);
  };
  std::vector<Result<DirectoryFacts>> written(names.size());
  context.workers.ForEach(names.size(), [&](std::size_t i) {
    written[i] = WrittenSinceSwitch(context.warehouse.resolver(), home_of(i), sides[i]);
  });
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (!written[i] && written[i].error().kind != ErrorKind::kAbsent)
      unchecked.Add(home_of(i), written[i].error().message);
    if (written[i] && written[i]->bytes > 0) facts.strays.push_back({names[i], *written[i], false, sides[i]});
  }
  return names;
}

}  // namespace hivemend
