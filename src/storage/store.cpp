#include "storage/store.h"

#include <algorithm>

#include "base/workers.h"
#include "storage/listing.h"

namespace hivemend {

Result<std::string> InputFile::Read(std::uint64_t offset, std::uint64_t size) const {
  if (offset > Size() || size > Size() - offset) return Invalid("it points past its own end");
  std::string bytes;
  Status status;
  bytes.resize_and_overwrite(size, [&](char* buffer, std::size_t /*capacity*/) {
    status = ReadInto(offset, size, buffer);
    return size;
  });
  HM_TRY(status);
  return bytes;
}

ByteSource InputFile::Source() const {
  return [this, offset = std::uint64_t{0}] mutable {
    const std::uint64_t size = std::min(std::clamp<std::uint64_t>(offset, 16 << 10, 1 << 20), Size() - offset);
    offset += size;
    return Read(offset - size, size);
  };
}

Result<Inventory> StoreReader::TakeInventory(const std::string& path) const {
  constexpr int kListingsAtOnce = 16;
  Inventory inventory;
  const auto add = [&](const std::string& suffix, const Entry& entry) {
    const bool is_directory = entry.is_directory && !entry.is_link;
    inventory.push_back({is_directory ? suffix + "/" : suffix, is_directory ? 0 : entry.size, entry.modified,
                         entry.fine.nanoseconds == 0 ? std::to_string(entry.modified)
                                                     : fmt::format("{}.{:09}", entry.modified, entry.fine.nanoseconds),
                         entry.is_link, entry.fine});
  };
  const Result<Entry> top = Stat(path);
  if (!top) return top.error().kind == ErrorKind::kAbsent ? Result<Inventory>() : std::unexpected(top.error());
  add("", *top);
  Workers workers(IsRemote() ? kListingsAtOnce : 1);
  for (std::size_t first = 0, depth = 0; first < inventory.size(); ++depth) {
    if (depth > Listing::kMaxDepth) return Unsupported("directories are nested over {} deep", Listing::kMaxDepth);
    Strings level;
    for (; first < inventory.size(); ++first) {
      if (inventory[first].IsDirectory()) level.push_back(inventory[first].suffix);
    }
    std::vector<Result<std::vector<Entry>>> listed(level.size());
    workers.ForEach(level.size(), [&](std::size_t i) { listed[i] = List(path + std::string(ParentPath(level[i]))); });
    for (std::size_t i = 0; i < level.size(); ++i) {
      if (!listed[i] && listed[i].error().kind == ErrorKind::kAbsent) continue;  // Removed since its parent was listed.
      if (!listed[i])
        return depth == 0 ? std::unexpected(listed[i].error()) : Within(level[i].substr(1), listed[i].error());
      for (const Entry& entry : *listed[i]) add(level[i] + entry.name, entry);
    }
  }
  std::ranges::sort(inventory, {}, &InventoryItem::suffix);
  return inventory;
}

}  // namespace hivemend
