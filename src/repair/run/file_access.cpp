#include "repair/run/file_access.h"

#include <mutex>
#include <ranges>
#include <set>

namespace hivemend {

Result<Address> FileAccess::Reach(const std::string& location) const {
  Result<Address> address = resolver_.Resolve(location);
  if (!address) return Invalid("{}: {}", location, address.error().message);
  if (sandbox_ && sandbox_->empty())
    return Invalid(
        "a run on a snapshot changes files only in a copy: give --sandbox DIR, and a --map that leads into it");
  if (sandbox_ && (!address->mapped || !IsWithin(address->Identity(), *sandbox_)))
    return Invalid("no --map leads {} into the sandbox", location);
  if (location.ends_with('/')) address->path += '/';
  return address;
}

Result<Inventory> FileAccess::Look(const Address& address) {
  const ObjectReader* objects = address.store->objects();
  Result<Inventory> inventory = objects != nullptr ? objects->Describe(address.path) : address.TakeInventory();
  return inventory ? inventory : Invalid("cannot list {}: {}", address.path, inventory.error().message);
}

Result<std::unique_ptr<StoreWriter>> FileAccess::WriterFor(const Address& address) const {
  if (!writes_) return Invalid("a dry run changes no file");
  std::unique_ptr<StoreWriter> writer = address.store->OpenWriter();
  if (is_offline_) writer->AssumeNoOtherWriter();
  return writer;
}

Status FileAccess::MakeWayTo(const Address& address) const {
  HM_ASSIGN(const std::unique_ptr<StoreWriter> writer, WriterFor(address));
  // What leaves a closed directory must not become readable to all.
  Status made =
      IsInQuarantine(address.path) ? writer->MakeDirectory(std::string(QuarantineOf(address.path)), true) : Status();
  made = made.and_then([&] { return writer->MakeDirectory(std::string(ParentPath(address.path)), false); });
  return made ? made : Invalid("{}", made.error().message);
}

void FileAccess::Prune(const Strings& locations) const {
  std::set<std::string> directories;
  for (std::string_view location : locations) {
    while (IsInQuarantine(location)) directories.emplace(location = ParentPath(location));
  }
  RemoveIfEmpty(directories);
}

void FileAccess::RemoveIfEmpty(const std::set<std::string>& directories) const {
  for (const std::string& directory : std::views::reverse(directories)) {
    const Result<Address> address = Reach(directory + "/");
    if (!address || address->store->objects() != nullptr) continue;
    const auto remove = [&](const auto& writer) { return writer->Remove(address->path); };
    // Only an empty directory goes, so a request that got no answer can be sent again.
    const Status removed = WriterFor(*address).and_then(remove);
    if (!removed && removed.error().kind == ErrorKind::kUnreadable) std::ignore = WriterFor(*address).and_then(remove);
  }
}

void FileAccess::RemoveEmptyDirectories(const std::string& top) const {
  std::set<std::string> inside;
  for (const InventoryItem& item : Reach(top).and_then(&Address::TakeInventory).value_or(Inventory())) {
    if (item.IsDirectory()) inside.emplace(ParentPath(top + item.suffix));
  }
  RemoveIfEmpty(inside);
}

Status FileAccess::ForEach(bool is_remote, std::size_t count, const std::function<Status(std::size_t)>& task) const {
  return ForEachOn(is_remote ? max_requests_ : 1, count, task);
}

Status FileAccess::ForEachOn(int threads, std::size_t count, const std::function<Status(std::size_t)>& task) {
  std::mutex mutex;
  std::atomic<bool> failed = false;
  Status status;
  Workers(threads).ForEach(count, [&](std::size_t i) {
    const Status done = failed ? Status() : task(i);
    if (done) return;
    const std::scoped_lock lock(mutex);
    if (!failed.exchange(true) || done.error().kind == ErrorKind::kUnreadable) status = done;
  });
  return status;
}

}  // namespace hivemend
