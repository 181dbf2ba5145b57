#include "storage/listing.h"

#include <algorithm>

namespace hivemend {
namespace {

class TreeWalker {
 public:
  TreeWalker(const Address& top, Hidden hidden) : top_(top), hidden_(hidden) {}

  Status Walk(const std::string& below, int depth) {
    Result<std::vector<Entry>> entries = top_.Child(below).List();
    if (!entries && depth == 0) return std::unexpected(entries.error());
    if (!entries && entries.error().kind == ErrorKind::kAbsent) return {};  // Removed since its parent was listed.
    if (!entries) return Within(below, entries.error());
    for (Entry& entry : *entries) {
      listing.newest = std::max(listing.newest, entry.modified);
      if (entry.is_directory) {
        HM_TRY(Enter(entry, below.empty() ? entry.name : JoinPath(below, entry.name), depth + 1));
      } else if (hidden_ == Hidden::kInclude || !IsHiddenName(entry.name)) {
        Placement placement = PlacementOf(entry.name, depth > 0);
        placement.archived = entry.is_archived;
        std::string path = below.empty() ? std::move(entry.name) : JoinPath(below, entry.name);
        if (entry.is_link) listing.link_targets.push_back(top_.Child(path).Identity());
        listing.files.push_back({std::move(path), entry.size, entry.modified, placement, entry.fine});
      }
    }
    return {};
  }

  Listing listing;

 private:
  Status Enter(const Entry& entry, const std::string& path, int depth) {
    const TableKind mark = KindMarkedBy(entry.name);
    if (mark != TableKind::kPlain && !std::ranges::contains(listing.marks, mark)) listing.marks.push_back(mark);
    if (IsStagingName(entry.name)) listing.scratch.push_back(path);
    if (hidden_ == Hidden::kSkip && (mark != TableKind::kPlain || IsHiddenName(entry.name))) return {};
    listing.has_subdirectory = true;
    if (depth > Listing::kMaxDepth) return Unsupported("directories are nested over {} deep", Listing::kMaxDepth);
    if (entry.is_link) {
      const std::string target = top_.Child(path).Identity();
      if (Contains(listing.link_targets, target) || IsWithin(top_.Identity(), target)) {
        return Fail(ErrorKind::kUnreadable, "{}: a symbolic link leads back to a directory already seen", path);
      }
      listing.link_targets.push_back(target);
    }
    return Walk(path, depth);
  }

  const Address& top_;
  Hidden hidden_;
};

}  // namespace

Placement PlacementOf(std::string_view name, bool nested) {
  const std::string suffix = Lower(name.substr(name.rfind('.') + 1));
  return {nested, name.ends_with("._COPYING_"), name.contains('.') && (suffix == "tmp" || suffix == "copying")};
}

bool IsHiddenName(std::string_view name) {
  return name.starts_with('_') || name.starts_with('.') || name.ends_with("_$folder$");
}

bool IsStagingName(std::string_view name) {
  return std::ranges::any_of(
      std::initializer_list<std::string_view>{".hive-staging", ".spark-staging", "_temporary", "_tmp.", "-tmp.",
                                              "_task_tmp.", "_impala_insert_staging", "_SCRATCH", ".distcp"},
      [&](std::string_view prefix) { return name.starts_with(prefix); });
}

Result<Listing> ListTree(const Address& top, Hidden hidden) {
  const ListingHold hold = top.Hold();
  TreeWalker walker(top, hidden);
  HM_TRY(walker.Walk("", 0));
  Listing& listing = walker.listing;
  if (std::ranges::any_of(listing.files, [](const ListedFile& file) {
        return file.path.contains("metadata/") && file.path.ends_with(".metadata.json");
      })) {
    listing.marks.push_back(TableKind::kIceberg);
  }
  return std::move(listing);
}

}  // namespace hivemend
