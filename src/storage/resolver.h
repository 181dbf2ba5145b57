#pragma once

#include <memory>
#include <string>
#include <vector>

#include "model/location.h"
#include "site/access.h"
#include "storage/mount_tables.h"
#include "storage/store.h"

namespace hivemend {

class RemoteStores;

/// A path in a store that can be read.
struct Address {
  const StoreReader* store = nullptr;
  std::string path;
  bool mapped = false;
  bool in_whole_seconds = false;  ///< Files are described with no FineStamp.

  Address Child(std::string_view name) const { return {store, JoinPath(path, name), mapped, in_whole_seconds}; }
  Result<std::vector<Entry>> List() const;
  Status Probe() const { return store->Probe(path); }
  Result<std::unique_ptr<InputFile>> Open() const { return store->Open(path, std::nullopt); }
  Result<std::unique_ptr<InputFile>> OpenListed(std::uint64_t size) const { return store->Open(path, size); }
  ListingHold Hold() const { return store->Hold(path); }
  Result<Inventory> TakeInventory() const;
  /// Refuses if a writer still holds any of these files, which are at or below it, open.
  Status CheckClosed(const Inventory& files) const;
  std::string Identity() const { return store->Identity(path); }
};

/// Turns the metastore's locations into places that can be read, through `--map` and the site's configuration.
/// Copies share their stores.
class Resolver {
 public:
  /// Each mapping is FROM=TO. TO must exist: a mistyped one would make every location look missing.
  static Result<Resolver> Create(const Strings& mappings, const Access& access = {});

  /// Takes the warehouse's root, on whose file system engines look for a location that has no scheme.
  void SetWarehouse(std::string_view location);
  const Location& warehouse() const { return warehouse_; }

  /// For a plan or journal whose marks of files were made so.
  void SetWholeSeconds(bool in_whole_seconds) { in_whole_seconds_ = in_whole_seconds; }

  /// Fails as kUnreadable, saying which `--map` or setting to give.
  Result<Address> Resolve(std::string_view location) const;
  /// What to compare locations by. Unreachable ones have one too, from their spelling alone.
  std::string Identity(std::string_view location) const;
  /// Every path that may lead to the location's place, or into it, through mounts and mappings. Nothing if they are too
  /// many.
  std::optional<Strings> PathsLeadingTo(std::string_view location) const;
  /// Succeeds if finding nothing at an address shows the data gone. It does not where the metastore seems to belong to
  /// another machine or cluster.
  Status ProvesAbsence(const Address& address) const;

  /// Refuses a place that could not move whole, or that other names lead into: one at or above a viewfs mount or a
  /// `--map`.
  Status CheckHoldsNoMount(const std::string& location) const;

 private:
  struct Mapping {
    std::string from;
    Address to;
  };
  struct RootProbe;

  Result<Address> Locate(std::string_view location) const;
  Result<Address> MappingTarget(std::string_view text);
  std::optional<Address> Mapped(const std::string& spelling) const;
  Location Qualified(std::string_view location) const;

  std::vector<Mapping> mappings_;  ///< Longest first.
  MountTables mounts_;
  std::shared_ptr<RemoteStores> remote_;
  Location warehouse_;
  std::shared_ptr<RootProbe> root_probe_;
  bool in_whole_seconds_ = false;
};

}  // namespace hivemend
