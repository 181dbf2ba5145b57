#include "storage/resolver.h"

#include <algorithm>
#include <filesystem>

#include "base/wording.h"
#include "base/workers.h"
#include "storage/remote_stores.h"

namespace hivemend {
namespace {

Result<Address> LocalDirectory(std::string_view text) {
  std::error_code failed;
  const std::filesystem::path real = std::filesystem::canonical(text, failed);
  if (failed) return Invalid("{}: {}", text, failed.message());
  if (!std::filesystem::is_directory(real, failed)) return Invalid("{} is not a directory", text);
  return Address{&LocalStore(), real == "/" ? "" : real.string()};
}

Address At(const StoreReader* store, const std::string& path, bool mapped) {
  return {store, path.empty() ? "/" : path, mapped};
}

}  // namespace

struct Resolver::RootProbe {
  std::once_flag once;
  Status found;
};

Result<Address> Resolver::MappingTarget(std::string_view text) {
  const Location target = mounts_.Follow(Location::Parse(WithoutCredentials(text)));
  if (target.scheme.empty() || target.scheme == "file")
    return LocalDirectory(target.scheme.empty() ? text : target.path);
  HM_TRY(remote_->Allow(target));
  std::string advice;
  HM_ASSIGN(const StoreReader* const store, remote_->Find(target, advice));
  if (store == nullptr) {
    return Invalid("cannot reach {}: {}", target.FileSystem(),
                   advice.empty()
                       ? "TO is a directory, or on webhdfs, swebhdfs, hdfs, s3, oss, cosn, obs, gs, abfs or wasb"
                       : advice);
  }
  // A server that is away is reported by each table, and may be back by then.
  if (const Status found = At(store, target.path, true).Probe(); !found && found.error().kind == ErrorKind::kAbsent) {
    return Within(text, found.error());
  }
  return Address{store, target.path};
}

Result<Resolver> Resolver::Create(const Strings& mappings, const Access& access) {
  Resolver resolver;
  resolver.mounts_ = MountTables(access.site);
  resolver.SetWarehouse("");
  HM_ASSIGN(resolver.remote_, RemoteStores::Create(access));
  for (const std::string& mapping : mappings) {
    // Either side may hold an equals sign, as partitions do, so the split is the first whose right side exists.
    Result<Address> to = Invalid("expected FROM=TO");
    std::size_t equals = mapping.find('=');
    for (; equals != std::string::npos && equals > 0; equals = mapping.find('=', equals + 1)) {
      const std::string_view target = std::string_view(mapping).substr(equals + 1);
      to = resolver.MappingTarget(target);
      if (to || !Location::Parse(target).scheme.empty()) break;
    }
    if (!to) return Within("--map " + WithoutCredentials(mapping), to.error());
    resolver.mappings_.push_back({Location::Parse(mapping.substr(0, equals)).ToString(), *to});
  }
  std::ranges::stable_sort(resolver.mappings_, std::greater(), [](const Mapping& each) { return each.from.size(); });
  return resolver;
}

void Resolver::SetWarehouse(std::string_view location) {
  warehouse_ = Location::Parse(location);
  root_probe_ = std::make_shared<RootProbe>();
}

Location Resolver::Qualified(std::string_view location) const {
  Location qualified = Location::Parse(location);
  if (qualified.scheme.empty()) qualified.scheme = warehouse_.scheme;
  if (qualified.authority.empty() && qualified.scheme == warehouse_.scheme) qualified.authority = warehouse_.authority;
  return qualified;
}

std::optional<Address> Resolver::Mapped(const std::string& spelling) const {
  for (const auto& [from, to] : mappings_) {
    if (IsWithin(spelling, from)) return At(to.store, to.path + spelling.substr(from.size()), true);
  }
  return std::nullopt;
}

Result<std::vector<Entry>> Address::List() const {
  Result<std::vector<Entry>> entries = store->List(path);
  for (Entry& entry : entries&& in_whole_seconds ? std::span(*entries) : std::span<Entry>()) entry.fine = {};
  return entries;
}

Result<Inventory> Address::TakeInventory() const {
  HM_ASSIGN(Inventory inventory, store->TakeInventory(path));
  if (!in_whole_seconds || store->objects() != nullptr) return inventory;
  for (InventoryItem& item : inventory) {
    item.fine = {};
    item.version = std::to_string(item.modified);
  }
  return inventory;
}

Status Address::CheckClosed(const Inventory& files) const {
  constexpr int kRequestsAtOnce = 16;
  std::vector<Result<bool>> open(files.size(), false);
  Workers(store->IsRemote() ? kRequestsAtOnce : 1).ForEach(files.size(), [&](std::size_t i) {
    if (!files[i].IsDirectory()) open[i] = store->IsBeingWritten(path + files[i].suffix, files[i].size);
  });
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (!open[i])
      return Invalid("cannot tell whether {}{} is closed: {}", path, files[i].suffix, open[i].error().message);
    if (*open[i])
      return Invalid(
          "{}{} is still open for writing; stop its writer or, if that has died, run `hdfs debug recoverLease` on it",
          path, files[i].suffix);
  }
  return {};
}

Result<Address> Resolver::Resolve(std::string_view location) const {
  Result<Address> address = Locate(location);
  if (address) address->in_whole_seconds = in_whole_seconds_;
  return address;
}

Result<Address> Resolver::Locate(std::string_view location) const {
  if (location.empty()) return Fail(ErrorKind::kUnreadable, "it has no location");
  const Location qualified = Qualified(location);
  if (std::optional<Address> address = Mapped(qualified.ToString())) return *std::move(address);
  const Location mounted = mounts_.Follow(qualified);
  for (const std::string& spelling : {Location::Parse(location).ToString(), mounted.ToString()}) {
    if (std::optional<Address> address = Mapped(spelling)) return *std::move(address);
  }
  if (mounted.scheme.empty() || mounted.scheme == "file") return At(&LocalStore(), mounted.path, false);
  std::string advice;
  HM_ASSIGN(const StoreReader* const store, remote_->Find(mounted, advice));
  // Another name of a mapped file system must lead to the same place, or one directory would be two.
  if (store != nullptr) return Mapped(store->Identity(mounted.path)).value_or(At(store, mounted.path, false));
  const bool in_warehouse = IsWithin(qualified.ToString(), warehouse_.ToString());
  return Fail(ErrorKind::kUnreadable,
              "there is no way to reach it; give --map {}=DIRECTORY, where it is mounted or copied{}",
              ShellQuoted(in_warehouse ? warehouse_.ToString() : qualified.FileSystem()),
              advice.empty() ? "" : ", or " + advice);
}

std::string Resolver::Identity(std::string_view location) const {
  const Result<Address> address = Resolve(location);
  return address ? address->Identity() : mounts_.Follow(Qualified(location)).ToString();
}

std::optional<Strings> Resolver::PathsLeadingTo(std::string_view location) const {
  constexpr std::size_t kMostPaths = 64;
  constexpr int kLongestDetour = 4;  // Through a mount and a mapping, and back through others.
  std::vector<std::pair<std::string, std::string>> aliases;
  const auto add = [&](const std::string& one, const std::string& other) {
    aliases.insert(aliases.end(), {{one, other}, {other, one}});
  };
  for (const auto& [point, target] : mounts_.Links()) add(Location::Parse(point).path, Location::Parse(target).path);
  for (const auto& [from, to] : mappings_) add(Location::Parse(from).path, to.path);
  Strings paths{Location::Parse(location).path};
  AddOnce(paths, Location::Parse(Identity(location)).path);
  for (int step = 0; step < kLongestDetour; ++step) {
    for (const std::string& path : Strings(paths)) {
      for (const auto& [one, other] : aliases) {
        if (IsWithin(path, one) || IsWithin(one, path))
          AddOnce(paths, other + path.substr(std::min(one.size(), path.size())));
      }
      if (paths.size() > kMostPaths) return std::nullopt;
    }
  }
  return paths;
}

Status Resolver::ProvesAbsence(const Address& address) const {
  if (address.mapped) return {};
  const Result<Address> root = Resolve(warehouse_.ToString());
  const bool beside_root = root && !root->mapped && root->store == address.store;
  if (beside_root) std::call_once(root_probe_->once, [&] { root_probe_->found = root->Probe(); });
  if (!address.store->IsRemote() && (!beside_root || !root_probe_->found)) {
    return Fail(ErrorKind::kUnreadable,
                "it is a local path that this machine lacks, and the warehouse is not local here; give --map "
                "FROM=DIRECTORY to say where its files are");
  }
  // Many clusters are called nameservice1. In a bucket, a root that no table uses has no keys.
  const bool speaks_for_it = beside_root && (address.store->objects() == nullptr || IsWithin(address.path, root->path));
  if (speaks_for_it && !root_probe_->found && root_probe_->found.error().kind == ErrorKind::kAbsent) {
    return Fail(ErrorKind::kUnreadable, "it is not there, but neither is the warehouse {}: is this the right cluster?",
                warehouse_.ToString());
  }
  return {};
}

Status Resolver::CheckHoldsNoMount(const std::string& location) const {
  const std::string spelling = Qualified(location).ToString();
  const std::string identity = Identity(location);
  for (const auto& [point, target] : mounts_.Links()) {
    if (IsWithin(point, spelling) || IsWithin(Identity(target), identity))
      return Invalid("the viewfs mount {} leads to {}, which a move of {} would break", point, target, location);
  }
  for (const auto& [from, to] : mappings_) {
    if (IsWithin(from, spelling) || IsWithin(to.Identity(), identity))
      return Invalid("--map {} maps a separate directory inside {}, so that cannot be moved; map a directory above it",
                     from, location);
  }
  return {};
}

}  // namespace hivemend
