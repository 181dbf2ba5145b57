#include "repair/move_safety.h"

#include <algorithm>

#include "base/wording.h"
#include "types/datetime.h"

namespace hivemend {
namespace {

/// The trees that hold all of its files.
Strings TreesOf(const PlannedTable& table) {
  if (table.is_orphan) return {table.name};
  const Preconditions& preconditions = table.preconditions;
  const std::string_view root = Lookup(preconditions.table, state::kLocation);
  std::set<std::string> places{std::string(root), std::string(Lookup(preconditions.table, state::kPath))};
  for (const Preconditions::Place& partition : preconditions.partitions) {
    if (!IsWithin(partition.location, root)) places.insert(partition.location);
  }
  places.erase("");
  return {places.begin(), places.end()};
}

using Moves = std::vector<std::pair<std::string, std::string>>;

Status CheckEachMove(const Resolver& resolver, const Moves& ways) {
  std::map<const StoreReader*, std::vector<PathMove>> by_store;
  for (const auto& [source, target] : ways) {
    HM_ASSIGN(const Address from, resolver.Resolve(source));
    const Result<Address> to = resolver.Resolve(target);
    if (!to) return Within(target, to.error());
    if (from.store != to->store) return Invalid("{} and {} are not on the same file system", source, target);
    if (IsWithin(from.Identity(), to->Identity()) || IsWithin(to->Identity(), from.Identity()))
      return Invalid("{} and {} are the same directory, or one is inside the other", source, target);
    HM_TRY(resolver.CheckHoldsNoMount(source));
    HM_TRY(resolver.CheckHoldsNoMount(target));
    by_store[from.store].push_back({from.path, to->path});
  }
  for (const auto& [store, moves] : by_store) HM_TRY(store->CheckMoves(moves));
  return {};
}

Status CheckEachIsSpared(const References& references, const Resolver& resolver, const PlannedTable& table,
                         const Moves& ways) {
  using enum Reference::Kind;
  const auto is_foreign = [&](const Reference& each) {
    return each.table != table.name && each.table != table.NameAfter();
  };
  const auto is_hit = [&](const Reference& each) {
    return each.kind == kMention || (each.kind != kStrayPath && is_foreign(each));
  };
  const auto holds = [&](const Reference& each) { return each.kind == kData && is_foreign(each); };
  // A table's own texts still hold while its directory stays.
  const auto is_broken = [&](const Reference& each) {
    return is_foreign(each) || (each.kind == kMention && !table.renamed_to.empty());
  };
  for (const auto& [source, target] : ways) {
    for (const std::string& location : {source, target}) {
      const std::string identity = resolver.Identity(location);
      const Reference* found = references.Within(identity, is_hit);
      if (found == nullptr) found = references.Above(identity, holds);
      if (found == nullptr && location == source) found = references.Naming(location, is_broken, is_foreign);
      if (table.is_orphan && location == source) found = references.Keeping(location);
      if (found != nullptr) return Invalid("{} reaches {}", found->words, location);
    }
  }
  return {};
}

}  // namespace

Result<Inventory> InventoryAt(const Resolver& resolver, const std::string& location) {
  Result<Inventory> inventory = resolver.Resolve(location).and_then(&Address::TakeInventory);
  return inventory ? inventory : Within("cannot list " + location, inventory.error());
}

Status CheckMovable(const Resolver& resolver, const std::vector<const PlanStep*>& steps) {
  const Moves ways = MovesIn(steps);
  HM_TRY(CheckEachMove(resolver, ways));
  for (const auto& [source, target] : ways) {
    HM_ASSIGN(const Address address, resolver.Resolve(source));
    if (!address.store->IsRemote() || address.store->objects() != nullptr) continue;
    HM_TRY(InventoryAt(resolver, source).and_then([&](const Inventory& files) { return address.CheckClosed(files); }));
  }
  return {};
}

Status CheckOthersAreSpared(const References& references, const Resolver& resolver, const PlannedTable& table,
                            const std::vector<const PlanStep*>& steps) {
  return CheckEachIsSpared(references, resolver, table, MovesIn(steps));
}

Status CheckRewriteIsSafe(const References& references, const Resolver& resolver, const PlannedTable& table,
                          const Strings& locations) {
  if (!table.rewrite) return {};
  const Rewrite& rewrite = *table.rewrite;
  std::set<std::string> tops;
  for (const std::string& location : locations) tops.insert(IsWithin(location, rewrite.root) ? rewrite.root : location);
  Moves directories;
  Moves files;
  for (const std::string& top : tops) {
    directories.emplace_back(top, rewrite.BackupOf(top));
    files.emplace_back(JoinPath(top, "FILE"), JoinPath(rewrite.BackupOf(top), "FILE"));
  }
  HM_TRY(CheckEachIsSpared(references, resolver, table, directories));
  return CheckEachMove(resolver, files);
}

Status CheckNoneReaches(const References& references, const Resolver& resolver, const std::string& place,
                        const References::Test& counts, const References::Test& counts_above) {
  const std::string identity = resolver.Identity(place);
  const Reference* user = references.Within(identity, counts);
  if (user == nullptr)
    user = references.Above(
        identity, [&](const Reference& each) { return each.kind == Reference::Kind::kData && counts_above(each); });
  if (user == nullptr) user = references.Naming(place, counts, [](const Reference&) { return false; });
  return user == nullptr ? Status() : Invalid("{} reaches {}", user->words, place);
}

Status CheckPlaceIsUnused(const References& references, const Resolver& resolver, const std::string& place,
                          const std::string& backup_table) {
  const auto is_foreign = [&](const Reference& each) { return each.table.empty() || each.table != backup_table; };
  return CheckNoneReaches(references, resolver, place, is_foreign, [](const Reference&) { return true; });
}

Status CheckRoomFor(const Resolver& resolver, const std::string& place, const Tally& tally,
                    const std::string& example) {
  HM_ASSIGN(const Address address, resolver.Resolve(place));
  HM_ASSIGN(const Address like, resolver.Resolve(example));
  HM_TRY(address.store->CheckWritable(like.path));
  const Status fits = address.store->CheckRoom(address.path, tally, like.path);
  return fits ? fits : Within("there is not enough space", fits.error());
}

Status CheckQuiet(const Resolver& resolver, const PlannedTable& table, std::int64_t seconds) {
  for (const std::string& location : seconds > 0 ? TreesOf(table) : Strings()) {
    HM_ASSIGN(const Inventory inventory, InventoryAt(resolver, location));
    const auto newest = std::ranges::max_element(inventory, {}, &InventoryItem::modified);
    if (newest != inventory.end() && newest->modified > Now() - seconds)
      return Invalid("{}{} was written {} ago, and must be unchanged for {}", location, newest->suffix,
                     Age(std::max<std::int64_t>(Now() - newest->modified, 0)), Age(seconds));
  }
  return {};
}

}  // namespace hivemend
