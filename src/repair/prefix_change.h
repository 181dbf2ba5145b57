#pragma once

#include <optional>

#include "model/state.h"
#include "storage/resolver.h"

namespace hivemend {

/// One location that a relocation changes.
struct PlaceChange {
  enum class Proof : std::uint8_t { kNone, kExists, kSameFiles };

  std::string from;
  std::string to;
  Proof proof = Proof::kSameFiles;

  auto operator<=>(const PlaceChange&) const = default;
};

enum class PlaceOwner : std::uint8_t { kDatabase, kTable, kPartition };

/// What `plan relocate` does to every location.
struct PrefixChange {
  /// Nothing for a location that stays.
  std::optional<std::string> Of(std::string_view location) const;
  /// The fields of a state that change, with their new values.
  State FieldsOf(const State& state) const;

  std::string from;
  std::string to;
  bool compares = true;  ///< False if the old prefix's store did not answer when the plan was made.
};

/// Whether a field holds a location that a relocation changes.
bool IsRelocated(std::string_view field);

/// What must be proved for a state to get these fields.
std::vector<PlaceChange> PlaceChangesOf(PlaceOwner owner, const State& state, const State& fields);

/// Each new place is there and, if it `compares`, has the old one's files by name and size, unless the old one is gone
/// or nothing leads to it.
Status ProveRelocation(const Resolver& resolver, bool compares, std::vector<PlaceChange> changes, int threads);

/// The same backwards: no place is left for one that lacks its files, unless that one is gone as it was before.
Status ProveReturn(const Resolver& resolver, std::vector<PlaceChange> changes, int threads);

}  // namespace hivemend
