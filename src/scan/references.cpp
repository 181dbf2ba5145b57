#include "scan/references.h"

#include <algorithm>

#include "base/entries_below.h"
#include "model/latin1_column.h"
#include "storage/listing.h"

namespace hivemend {

const Reference* References::Within(const std::string& identity, const Test& passes) const {
  for (const auto& [first, end] : {by_identity_.equal_range(identity), {EntriesBelow(by_identity_, identity)}}) {
    const auto found = std::find_if(first, end, [&](const auto& each) { return !passes || passes(each.second); });
    if (found != end) return &found->second;
  }
  return nullptr;
}

const Reference* References::Above(const std::string& identity, const Test& passes) const {
  for (std::string_view above = ParentPath(identity); !above.empty(); above = ParentPath(above)) {
    for (auto [at, end] = by_identity_.equal_range(above); at != end; ++at) {
      if (at->second.kind != Reference::Kind::kDatabase && passes(at->second)) return &at->second;
    }
  }
  return nullptr;
}

const Reference* References::InText(const PathSearch::Wanted& wanted, const Test& passes) const {
  const Reference* found = nullptr;
  texts_.Find(wanted, [&](std::size_t number) {
    if (passes(of_texts_[number])) found = &of_texts_[number];
    return found != nullptr;
  });
  return found;
}

// A router or a cache serves a directory under a host and a path of its own.
bool References::MayBeOne(const std::string& location, const std::string& other) const {
  const Result<Address> here = resolver_.Resolve(location);
  const Result<Address> there = resolver_.Resolve(other);
  if (!there) {
    const std::string scheme = Location::Parse(other).scheme;
    const bool is_view = !Contains({"", "file", "hdfs"}, scheme) && !IsObjectScheme(scheme);
    return is_view || BaseName(ParentPath(location)) == BaseName(ParentPath(other));
  }
  if (!here) return false;
  if (here->store == there->store) return here->store->AreOne(here->path, there->path);
  const Result<std::vector<Entry>> entries = here->List();
  return entries && !entries->empty() && *entries == there->List().value_or(std::vector<Entry>());
}

const Reference* References::ByOtherName(const std::string& location, bool takes_below, const Test& passes) const {
  const std::string name(BaseName(location));
  std::set<std::string> tried;
  for (auto [at, end] = locations_by_name_.equal_range(name); at != end; ++at) {
    const auto& [whole, reference] = locations_[at->second];
    std::string_view other = whole;
    while (takes_below && !other.empty() && BaseName(other) != name) other = ParentPath(other);
    if (BaseName(other) == name && passes(reference) && tried.emplace(other).second &&
        MayBeOne(location, std::string(other)))
      return &reference;
  }
  return nullptr;
}

const Reference* References::Naming(const std::string& location, const Test& passes, const Test& passes_above) const {
  const Location place = Location::Parse(location);
  const auto holds_root = [&](std::string_view path) {
    const auto below = root_paths_.lower_bound(std::string(path) + "/");
    return root_paths_.contains(path) || (below != root_paths_.end() && IsWithin(*below, path));
  };
  // Other names of a place tend to share its path from the database's directory on.
  std::string_view root = ParentPath(place.path);
  while (!root.empty() && !root_paths_.contains(root)) root = ParentPath(root);
  const std::size_t tail = ParentPath(root).size() + 1;
  // A text that names the warehouse does not make all of it live.
  for (std::string_view path = place.path; !path.empty() && (path == place.path || !holds_root(path));
       path = ParentPath(path)) {
    const bool is_itself = path.size() == place.path.size();
    const Test& test = is_itself ? passes : passes_above;
    const Reference* found = ByOtherName(place.FileSystem() + std::string(path), is_itself, test);
    if (found == nullptr && (is_itself || path.substr(tail).contains('/')))
      found = InText({path, path.substr(tail), is_itself}, test);
    if (found != nullptr) return found;
  }
  return nullptr;
}

Status References::CheckCanShowGarbage() const {
  if (governed_.empty()) return {};
  return Invalid(
      "Lake Formation governs tables of {}, and may hide others with no error, so nothing can be shown to be garbage",
      governed_[0]);
}

const Reference* References::Keeping(const std::string& location) const {
  const bool is_scratch = IsStagingName(BaseName(location)) && IsHiddenName(BaseName(location));
  const Test any = [](const Reference&) { return true; };

  const Test holds = [&](const Reference& each) { return !is_scratch || each.kind == Reference::Kind::kMention; };
  // The metastore's text is read as UTF-8 in latin1 wherever it can be, though it may be meant letter for letter.
  Strings spellings{location};
  AddOnce(spellings, FromLatin1Column(location));
  for (const std::string& spelling : spellings) {
    const std::string identity = resolver_.Identity(spelling);
    const Reference* found = Within(identity);
    if (found == nullptr) found = Above(identity, holds);
    if (found == nullptr) found = Naming(spelling, any, holds);
    if (found != nullptr) return found;
  }
  return nullptr;
}

}  // namespace hivemend
