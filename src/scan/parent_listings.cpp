#include "scan/parent_listings.h"

#include <algorithm>

namespace hivemend {

ParentListings::Listed& ParentListings::Of(const std::string& below) {
  std::unique_lock lock(mutex_);
  Listed& listed = listed_[below];
  lock.unlock();
  std::call_once(listed.once, [&] { listed.entries = root_.Child(below).List(); });
  return listed;
}

const Entry* ParentListings::Find(std::string_view path) {
  const Result<std::vector<Entry>>& entries = Of(std::string(ParentPath(path))).entries;
  if (!entries) return nullptr;
  const auto found = std::ranges::lower_bound(*entries, BaseName(path), {}, &Entry::name);
  return found != entries->end() && found->name == BaseName(path) ? &*found : nullptr;
}

Result<std::vector<Entry>> ParentListings::Take(const std::string& below) {
  Result<std::vector<Entry>> entries = std::move(Of(below).entries);
  const std::scoped_lock lock(mutex_);
  listed_.erase(below);
  return entries;
}

}  // namespace hivemend
