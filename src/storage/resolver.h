#pragma once

#include <string>
#include <vector>

#include "base/text.h"
#include "model/location.h"
#include "storage/store.h"

namespace hivemend {

/// A path in a store that can be read.
struct Address {
  const StoreReader* store = nullptr;
  std::string path;
  bool mapped = false;

  Address Child(std::string_view name) const { return {store, JoinPath(path, name), mapped}; }
  Result<std::vector<Entry>> List() const { return store->List(path); }
  Status Probe() const { return store->Probe(path); }
  Result<std::unique_ptr<InputFile>> Open() const { return store->Open(path); }
  /// The same for all spellings of one place, links included.
  std::string Identity() const;
};

/// Turns the metastore's locations into places that can be read, through `--map`.
class Resolver {
 public:
  /// Each mapping is FROM=TO. TO must exist: a mistyped one would make every location look missing.
  static Result<Resolver> Create(const Strings& mappings);

  /// Takes the warehouse's root, on whose file system engines look for a location that has no scheme.
  void SetWarehouse(std::string_view location);
  const Location& warehouse() const { return warehouse_; }

  /// Fails as kUnreadable, saying which `--map` to give.
  Result<Address> Resolve(std::string_view location) const;
  /// What to compare locations by. Unreachable ones have one too, from their spelling alone.
  std::string Identity(std::string_view location) const;

 private:
  struct Mapping {
    std::string from;
    std::string to;
  };

  Location Qualified(std::string_view location) const;

  std::vector<Mapping> mappings_;  ///< Longest first.
  Location warehouse_;
};

}  // namespace hivemend
