#include "repair/plan/signs_of_writing.h"

#include <algorithm>

#include "base/wording.h"
#include "repair/move_safety.h"
#include "storage/listing.h"
#include "types/datetime.h"

namespace hivemend {
namespace {

constexpr const char* kBeingWritten = "a job seems to be writing, or has died and left its scratch files";

/// As Hadoop's shell, Flume, Flink, Impala, NiFi and rsync name what they have not finished.
bool IsUnfinishedName(std::string_view name) {
  const std::string lower = Lower(name);
  return IsStagingName(name) || lower.contains(".inprogress") || lower.starts_with(".trino-") ||
         lower.starts_with(".tmp") ||
         std::ranges::any_of(
             std::array{"._copying_", ".copying", ".tmp", ".pending", ".in-progress", ".partial", ".filepart"},
             [&](std::string_view ending) { return lower.ends_with(ending); });
}

}  // namespace

std::string SignOfWriter(const Resolver& resolver, const std::string& location) {
  const Result<std::vector<Entry>> entries = resolver.Resolve(location).and_then(&Address::List);
  if (!entries) return entries.error().kind == ErrorKind::kAbsent ? "" : entries.error().message;
  return std::ranges::any_of(*entries, IsUnfinishedName, &Entry::name) ? kBeingWritten : "";
}

const Result<Inventory>& LoadWatch::ScratchIn(const std::string& directory) {
  const auto list = [&] -> Result<Inventory> {
    HM_ASSIGN(const std::vector<Entry> entries, resolver_.Resolve(directory).and_then(&Address::List));
    Inventory all;
    for (const Entry& entry : entries) {
      if (!IsStagingName(entry.name)) continue;
      HM_ASSIGN(const Inventory inventory, InventoryAt(resolver_, JoinPath(directory, entry.name)));
      all.append_range(inventory);
    }
    return all;
  };
  const auto known = scratch_.find(directory);
  return (known != scratch_.end() ? known : scratch_.emplace(directory, list()).first)->second;
}

Result<std::int64_t> LoadWatch::CheckFinished(const std::string& name) {
  const std::string location = JoinPath(root_, name);
  HM_ASSIGN(const Inventory inventory, InventoryAt(resolver_, location));
  std::int64_t oldest = INT64_MAX;
  std::int64_t newest = 0;
  for (const InventoryItem& item : inventory) {
    if (std::ranges::any_of(Split(item.suffix, '/'), IsUnfinishedName)) return Invalid("{}", kBeingWritten);
    if (item.IsData()) oldest = std::min(oldest, item.modified);
    if (!item.IsDirectory()) newest = std::max(newest, item.modified);
  }
  // A job that fills many partitions stages them above, under their own names.
  for (std::string_view above = location; above.size() > root_.size() && above.contains('/');) {
    above = ParentPath(above);
    const Result<Inventory>& scratch = ScratchIn(std::string(above));
    if (!scratch) return std::unexpected(scratch.error());
    const std::string staged = location.substr(above.size()) + "/";
    if (std::ranges::any_of(*scratch, [&](const InventoryItem& item) { return item.suffix.contains(staged); }))
      return Invalid("{}", kBeingWritten);
  }
  if (quiet_seconds_ > 0 && newest > Now() - quiet_seconds_)
    return Invalid("it was written within the last {}, so it may still be loading; --quiet-for changes that time",
                   Age(quiet_seconds_));
  HM_TRY(resolver_.Resolve(location).and_then([&](const Address& address) { return address.CheckClosed(inventory); }));
  return oldest;
}

}  // namespace hivemend
