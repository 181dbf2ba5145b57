#include "scan/strays.h"

#include <algorithm>
#include <span>

#include "model/partition_name.h"
#include "scan/directory_scan.h"

namespace hivemend {
namespace {

class StrayFinder {
 public:
  StrayFinder(const ScanContext& context, const Address& root, ParentListings& parents, Strings registered,
              TableFacts& facts, UncheckedList& unchecked)
      : context_(context),
        root_(root),
        parents_(parents),
        registered_(std::move(registered)),
        facts_(facts),
        unchecked_(unchecked) {
    std::ranges::sort(registered_);
  }

  void Walk(const std::string& below, int depth) {
    const Result<std::vector<Entry>> entries = parents_.Take(below);
    if (!entries) return Skip(below, entries.error());
    DirectoryFacts loose{.presence = Presence::kPresent};
    for (const Entry& entry : *entries) {
      const std::string path = below.empty() ? entry.name : JoinPath(below, entry.name);
      if (entry.is_link) facts_.link_targets.push_back(root_.Child(path).Identity());
      if (entry.is_directory && KindMarkedBy(entry.name) != TableKind::kPlain)
        facts_.format_marks[KindMarkedBy(entry.name)];
      if (IsHiddenName(entry.name) || std::ranges::binary_search(registered_, path)) continue;
      if (entry.is_directory) {
        Enter(path, depth + 1);
      } else if (entry.size > 0) {
        ++loose.files;
        loose.bytes += entry.size;
        loose.newest = std::max(loose.newest, entry.modified);
      }
    }
    if (loose.files > 0 && context_.options.filter.empty()) facts_.strays.push_back({below, loose, false});
  }

 private:
  void Skip(const std::string& below, const Error& error) {
    if (error.kind != ErrorKind::kAbsent) unchecked_.Add(JoinPath(facts_.DataLocation(), below), error.message);
  }

  bool LeadsToPartition(const std::string& path) const {
    const auto next = std::ranges::lower_bound(registered_, path + "/");
    return next != registered_.end() && IsWithin(*next, path);
  }

  void Enter(const std::string& path, int depth) {
    const Fields& keys = facts_.table.keys();
    const std::vector<PartitionValue> values = ParsePartitionName(path);
    const bool follows_keys =
        values.size() <= keys.size() && std::ranges::equal(values, std::span(keys).first(values.size()),
                                                           EqualsIgnoringCase, &PartitionValue::key, &Field::name);
    const bool whole = follows_keys && values.size() == keys.size();
    if (depth < Listing::kMaxDepth && (LeadsToPartition(path) || (follows_keys && !whole))) return Walk(path, depth);
    if (!context_.options.filter.Matches(path, keys)) return;
    if (context_.warehouse.HoldsDataAt(root_.Child(path).Identity())) return;
    const Result<Listing> listing = ListTree(root_.Child(path));
    if (!listing) return Skip(path, listing.error());
    for (const TableKind mark : listing->marks) facts_.format_marks[mark];
    if (path == "metadata" && std::ranges::any_of(listing->files, IsIcebergMetadata))
      facts_.format_marks[TableKind::kIceberg];
    if (const DirectoryFacts found = Summarise(*listing); found.bytes > 0)
      facts_.strays.push_back({path, found, whole});
  }

  static bool IsIcebergMetadata(const ListedFile& file) { return file.path.ends_with(".metadata.json"); }

  const ScanContext& context_;
  const Address& root_;
  ParentListings& parents_;
  Strings registered_;
  TableFacts& facts_;
  UncheckedList& unchecked_;
};

}  // namespace

void FindStrays(const ScanContext& context, const Address& root, ParentListings& parents, Strings registered,
                TableFacts& facts, UncheckedList& unchecked) {
  StrayFinder(context, root, parents, std::move(registered), facts, unchecked).Walk("", 0);
}

}  // namespace hivemend
