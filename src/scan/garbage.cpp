#include "scan/garbage.h"

#include <algorithm>
#include <mutex>

#include "scan/directory_marks.h"
#include "storage/listing.h"

namespace hivemend {
namespace {

Result<std::string> ObjectionTo(const Address& directory, const Inventory& inventory) {
  if (const std::string_view format = FormatWithin(inventory); !format.empty())
    return fmt::format("it has the metadata files of a table format ({}), whose tables need no metastore", format);
  if (std::string obstacle = ObstacleIn(inventory); !obstacle.empty()) return obstacle;
  HM_ASSIGN(const std::string other, WhatIsNotTableData(directory, inventory));
  return other.empty() ? "" : other + " does not look like a table's data, and what reads it may need no metastore";
}

class GarbageFinder {
 public:
  GarbageFinder(const Resolver& resolver, const References& references, const std::string& root, Workers& workers)
      : resolver_(resolver), references_(references), root_(resolver.Identity(root)), workers_(workers) {}

  Result<std::vector<Garbage>> Find(const Strings& tops) && {
    for (const std::string& top : tops) Walk(top, 0);
    HM_TRY(status_);
    std::ranges::sort(found_, {}, &Garbage::location);
    return std::move(found_);
  }

 private:
  void NoteFailure(const std::string& location, const Error& error) {
    const std::scoped_lock lock(mutex_);
    if (status_ && error.kind != ErrorKind::kAbsent) status_ = Within("cannot list " + location, error);
  }

  /// A directory that leads to a table may itself be a table that no metastore has.
  bool IsTableFormat(const std::string& location, const Address& address, const std::vector<Entry>& entries) {
    const Result<std::string_view> format = FormatAt(address, entries);
    if (!format) NoteFailure(location, format.error());
    return !format || !format->empty();
  }

  void Walk(const std::string& location, int depth) {
    const Result<Address> address = resolver_.Resolve(location);
    const Result<std::vector<Entry>> entries = address.and_then(&Address::List);
    if (!entries) return NoteFailure(location, entries.error());
    if (depth > Listing::kMaxDepth ||
        (!references_.roots().contains(address->Identity()) && IsTableFormat(location, *address, *entries)))
      return;
    workers_.ForEach(entries->size(), [&](std::size_t i) {
      const Entry& entry = (*entries)[i];
      // A link holds no data of its own. Trash, snapshots and quarantines are not ours to take.
      if (entry.is_directory && !entry.is_link && (!entry.name.starts_with('.') || IsStagingName(entry.name)))
        Judge(JoinPath(location, entry.name), depth + 1);
    });
  }

  void Judge(const std::string& location, int depth) {
    const std::string identity = resolver_.Identity(location);
    if (!IsWithin(identity, root_) && !IsWithin(root_, identity)) return;
    if (IsWithin(identity, root_) && references_.Keeping(location) == nullptr) return Measure(location, depth);
    // What a text or a pattern names within a directory may be only an example of what is read there.
    const auto is_location = [](const Reference& each) {
      return each.kind == Reference::Kind::kData || each.kind == Reference::Kind::kDatabase;
    };
    const auto is_data = [](const Reference& each) { return each.kind == Reference::Kind::kData; };
    if (!IsWithin(root_, identity) && references_.Within(identity, is_location) == nullptr &&
        references_.Above(identity + "/x", is_data) == nullptr)
      return;
    // One listing of a whole table costs an object store less than one of each directory.
    const bool is_table = references_.Within(identity, [](const Reference& each) {
      return each.kind == Reference::Kind::kDatabase;
    }) == nullptr;
    const ListingHold hold =
        is_table ? resolver_.Resolve(location).transform(&Address::Hold).value_or(nullptr) : nullptr;
    Walk(location, depth);
  }

  void Measure(const std::string& location, int depth) {
    const Result<Inventory> inventory = resolver_.Resolve(location).and_then(&Address::TakeInventory);
    if (!inventory) return NoteFailure(location, inventory.error());
    if (inventory->empty()) return;
    if (std::ranges::any_of(*inventory, IsInQuarantine, &InventoryItem::suffix)) return Walk(location, depth);
    const Result<std::string> objection = ObjectionTo(*resolver_.Resolve(location), *inventory);
    if (!objection) return NoteFailure(location, objection.error());
    const std::scoped_lock lock(mutex_);
    found_.push_back(
        {location, MarkOf(*inventory), NewestIn(*inventory), IsStagingName(BaseName(location)), *objection});
  }

  const Resolver& resolver_;
  const References& references_;
  std::string root_;
  Workers& workers_;
  std::mutex mutex_;
  Status status_;
  std::vector<Garbage> found_;
};

/// Where the walk starts. Beside the databases, a wide root has directories that were never any metastore's.
Result<Strings> TopsFor(const Resolver& resolver, const References& references, const std::string& root) {
  const std::string identity = resolver.Identity(root);
  Strings tops;
  Strings identities;
  for (const auto& [place, location] : references.roots()) {
    if (!IsWithin(place, identity) && !IsWithin(identity, place)) continue;
    if (std::ranges::any_of(identities, [&](const std::string& outer) { return IsWithin(place, outer); })) continue;
    identities.push_back(place);
    tops.push_back(location);
  }
  if (!tops.empty()) return tops;
  if (references.Within(identity) != nullptr || references.Keeping(root) != nullptr) return Strings{root};
  return Invalid(
      "no database or table is located at, above or below it, so another system may own it, or the metastore may spell "
      "its location differently");
}

}  // namespace

Result<std::vector<Garbage>> FindGarbage(const Resolver& resolver, const References& references,
                                         const std::string& root, Workers& workers) {
  HM_TRY(resolver.Resolve(root).and_then(&Address::Probe));
  HM_ASSIGN(const Strings tops, TopsFor(resolver, references, root));
  return GarbageFinder(resolver, references, root, workers).Find(tops);
}

}  // namespace hivemend
