#include "whatif/directories.h"

#include <algorithm>

#include "base/entries_below.h"

namespace hivemend {
namespace {

const Directory kAbsent{{.presence = Presence::kAbsent, .rows_exact = true}};
const Directory kEmpty{{.presence = Presence::kPresent, .rows_exact = true}};

}  // namespace

bool Directories::IsVacated(std::string_view identity) const {
  for (std::size_t end = identity.size(); end != std::string_view::npos && end > 0;
       end = identity.rfind('/', end - 1)) {
    if (vacated_.contains(identity.substr(0, end))) return true;
  }
  return false;
}

const Directory* Directories::Find(const std::string& identity) const {
  const auto found = entries_.find(identity);
  if (found != entries_.end()) return found->second.settled ? &found->second.directory : nullptr;
  return IsVacated(identity) ? &kAbsent : nullptr;
}

void Directories::Settle(const std::string& identity, const Directory& real) {
  if (Find(identity) != nullptr) return;
  const Directory written = std::exchange(entries_[identity], {real, true}).directory;
  for (const std::shared_ptr<const FileGroup>& files : written.groups) Write(identity, files, false);
}

bool Directories::Exists(const std::string& identity) const {
  const auto is_present = [](const auto& entry) { return entry.second.directory.facts.presence == Presence::kPresent; };
  const auto found = entries_.find(identity);
  return (found != entries_.end() && is_present(*found)) ||
         std::ranges::any_of(EntriesBelow(entries_, identity), is_present);
}

void Directories::Make(const std::string& identity) {
  const Directory* directory = Find(identity);
  if (directory == nullptr || (directory->facts.presence != Presence::kPresent && directory->groups.empty()))
    entries_[identity] = {kEmpty, true};
}

void Directories::Write(const std::string& identity, std::shared_ptr<const FileGroup> files, bool overwrite) {
  const bool settled = overwrite || Find(identity) != nullptr;
  Entry& entry = entries_[identity];
  if (overwrite) entry.directory = {};
  entry.settled = settled;
  Directory& directory = entry.directory;
  directory.facts.presence = Presence::kPresent;
  directory.facts.rows_exact = false;
  ++directory.facts.files;
  if (!std::ranges::contains(directory.groups, files)) directory.groups.push_back(std::move(files));
}

std::map<std::string, Directories::Entry> Directories::Extract(const std::string& identity) {
  std::map<std::string, Entry> taken;
  taken.insert(entries_.extract(identity));
  for (auto at = entries_.lower_bound(identity + "/"); at != entries_.end() && at->first.starts_with(identity + "/");)
    taken.insert(entries_.extract(at++));
  vacated_.insert(identity);
  return taken;
}

void Directories::Remove(const std::string& identity) { Extract(identity); }

void Directories::Move(const std::string& from, const std::string& to) {
  for (auto& [identity, entry] : Extract(from)) entries_[to + identity.substr(from.size())] = std::move(entry);
}

}  // namespace hivemend
