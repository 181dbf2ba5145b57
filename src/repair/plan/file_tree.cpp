#include "repair/plan/file_tree.h"

#include <algorithm>
#include <random>

#include "base/unicode.h"
#include "base/wording.h"
#include "model/tally.h"
#include "repair/move_safety.h"
#include "storage/listing.h"
#include "types/datetime.h"

namespace hivemend {

Result<FileTree> FileTree::Read(const Resolver& resolver, std::string location) {
  location = WithoutEndSlash(location);
  HM_ASSIGN(const Inventory inventory, InventoryAt(resolver, location));
  if (const std::string obstacle = ObstacleIn(inventory); !obstacle.empty())
    return Invalid("in {}, {}", location, obstacle);
  FileTree tree;
  for (const InventoryItem& item : inventory) {
    const bool is_scratch =
        std::ranges::any_of(Split(item.suffix, '/'), IsStagingName) || item.suffix.ends_with("._COPYING_");
    if (is_scratch && item.modified > Now() - kSecondsPerDay)
      return Invalid("a job seems to be writing {}{}; wait for it or, if it has died, remove what it left", location,
                     item.suffix);
    if (item.suffix.starts_with("/_spark_metadata/"))
      return Invalid("{} is the sink of a Spark stream, whose log names each file by its full path", location);
    tree.first_.emplace(item.suffix, item);
  }
  tree.left_ = tree.first_;
  tree.is_flat_ = resolver.Resolve(location)->store->objects() != nullptr;
  tree.location_ = std::move(location);
  return tree;
}

bool FileTree::HasData(const std::string& below) const {
  return std::ranges::any_of(Part(below), &InventoryItem::IsData);
}

bool FileTree::IsDirectory(const std::string& below) const {
  const auto next = first_.lower_bound(below + "/");
  return next != first_.end() && next->first.starts_with(below + "/");
}

Strings FileTree::Children(const std::string& below) const {
  std::set<std::string> names;
  for (const InventoryItem& item : Part(below)) {
    const std::string name = item.suffix.starts_with('/') ? item.suffix.substr(1, item.suffix.find('/', 1) - 1) : "";
    if (!name.empty() && !IsHiddenName(name)) names.insert(name);
  }
  return {names.begin(), names.end()};
}

Change FileTree::Take(const std::string& below, const std::string& to) {
  const Inventory part = Part(below);
  for (const InventoryItem& item : part) left_.erase(below + item.suffix);
  Change change{{location_ + below},
                {{state::kPlace, location_ + below}, {state::kListing, MarkOf(part)}},
                {{state::kPlace, to}}};
  if (const std::string first = MarkOf(PartOf(first_, below, is_flat_)); first != MarkOf(part))
    change.before[state::kFirstListing] = first;
  return change;
}

Result<std::string> PlaceInQuarantine(const Resolver& resolver, const References& references,
                                      const std::string& location, const std::string& chosen) {
  const auto owner_of = [&](const std::string& directory) {
    return references.Above(resolver.Identity(directory) + "/x",
                            [](const Reference& each) { return each.kind == Reference::Kind::kData; });
  };
  std::string directory = chosen.empty() ? std::string(ParentPath(location)) : chosen;
  while (const Reference* owner = owner_of(directory)) {
    if (!chosen.empty() || Location::Parse(directory).path.empty())
      return Invalid(
          "a quarantine must be outside every table, and {} points to {}; give --quarantine with another directory",
          owner->words, directory);
    directory = ParentPath(directory);
  }
  std::string name(FirstCharacters(BaseName(location), 40));
  std::ranges::replace_if(name, std::not_fn(IsWordCharacter), '_');
  return fmt::format("{}/{}.{}-{:08x}", JoinPath(directory, kQuarantineName), name, Timestamp{Now()}.Day().ToString(),
                     std::random_device()());
}

PlanStep MoveStep(std::string rule, std::string_view what, Evidence evidence, std::vector<Change> changes) {
  Tally tally;
  for (const Change& change : changes) tally.Add(Tally::In(Lookup(change.before, state::kListing)));
  return {.type = &step_type::kMoveFiles,
          .rule = std::move(rule),
          .summary = fmt::format("{} ({})", what, tally.Words()),
          .evidence = std::move(evidence),
          .changes = std::move(changes)};
}

std::string CopyCaution(const Warehouse& warehouse, const std::string& location) {
  const Result<Address> address = warehouse.resolver().Resolve(location);
  if (!warehouse.IsLive() || !address || !address->mapped) return "";
  return "The metastore is live, and its files are reached through --map. That must lead to the real files, and not to "
         "a copy.";
}

}  // namespace hivemend
