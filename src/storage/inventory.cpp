#include "storage/inventory.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/entries_below.h"
#include "base/hash.h"
#include "base/text.h"
#include "base/unicode.h"
#include "model/tally.h"
#include "storage/listing.h"
#include "storage/objects/object_tree.h"

namespace hivemend {

bool InventoryItem::IsData() const { return !IsDirectory() && std::ranges::none_of(Split(suffix, '/'), IsHiddenName); }

Inventory PartOf(const ItemsByPath& items, const std::string& place, bool is_flat) {
  Inventory part;
  const auto add = [&](auto first, auto end) {
    for (; first != end; ++first) part.emplace_back(first->second).suffix = first->first.substr(place.size());
  };
  std::apply(add, items.equal_range(place));
  std::apply(add, EntriesBelow(items, place));
  if (is_flat) std::apply(add, items.equal_range(place + std::string(kFolderSuffix)));
  return part;
}

std::string MarkOf(const Inventory& inventory) {
  Tally tally;
  std::uint64_t sum = 0;
  for (const InventoryItem& item : inventory) {
    if (!item.IsDirectory()) tally.Add({1, item.size});
    sum += item.IsDirectory() ? Hash(item.suffix) : Hash(item.suffix, Hash(item.version, item.size));
  }
  return fmt::format("{}/{}/{:016x}", tally.files, tally.bytes, sum);
}

std::string DataMarkOf(const Inventory& inventory) {
  Inventory data;
  for (const InventoryItem& item : inventory) {
    if (item.IsData()) data.push_back({item.suffix, item.size});
  }
  return MarkOf(data);
}

std::int64_t NewestIn(const Inventory& inventory) {
  std::int64_t newest = 0;
  for (const InventoryItem& item : inventory) newest = std::max(newest, item.modified);
  return newest;
}

std::string ObstacleIn(const Inventory& inventory) {
  for (const InventoryItem& item : inventory) {
    const std::string_view name = item.suffix.empty() ? "it" : std::string_view(item.suffix).substr(1);
    if (item.is_link)
      return fmt::format("{} is a symbolic link, which may lead elsewhere after a move, or be the way to a table",
                         name);
    if (item.is_archived) return fmt::format("{} is archived, and cannot be copied as it is", name);
    const std::string path = item.suffix + (item.IsDirectory() ? "" : "/");
    if (!IsUtf8(path) || path.contains("//") || path.contains("/./") || path.contains("/../"))
      return fmt::format("the name {} is not UTF-8, or has an empty or dotted part", name);
  }
  return "";
}

}  // namespace hivemend
