#include "repair/run/switch_leftovers.h"

#include <algorithm>

#include "base/entries_below.h"
#include "model/latin1_column.h"
#include "repair/move_safety.h"

namespace hivemend {
namespace {

Status CheckNoOtherTableUses(const Resolver& resolver, const References& references, const PlannedTable& table,
                             const std::string& directory) {
  const auto is_foreign = [&](const Reference& each) {
    return each.table != table.name && each.kind != Reference::Kind::kStrayPath;
  };
  return CheckNoneReaches(references, resolver, directory, is_foreign, is_foreign);
}

/// The directories that a table's partitions point to, into or above.
class PlacesInUse {
 public:
  PlacesInUse(const Resolver& resolver, const SwitchedPlaces& journalled, const std::map<std::string, State>& states)
      : resolver_(resolver), journalled_(journalled) {
    for (const auto& [name, state] : states) {
      for (const char* field : {state::kLocation, state::kPath}) {
        if (state.contains(field))
          users_.emplace(resolver.Identity(WithoutCredentials(FromLatin1Column(state.at(field)))), &state);
      }
    }
  }

  bool Includes(const std::string& directory) const {
    const std::string identity = resolver_.Identity(directory);
    // Readers pass over a side directory.
    for (std::string_view above = identity; !above.empty() && !BaseName(above).starts_with(kSideName);
         above = ParentPath(above)) {
      if (users_.contains(std::string(above))) return true;
    }
    return std::ranges::any_of(EntriesBelow(users_, identity),
                               [&](const auto& each) { return journalled_.PointsTo(*each.second, directory); });
  }

 private:
  const Resolver& resolver_;
  const SwitchedPlaces& journalled_;
  std::multimap<std::string, const State*> users_;  ///< By the identity of a location.
};

}  // namespace

Result<Inventory> LeftBySwitch(const Resolver& resolver, const References& references, StateReader& catalog,
                               const PlannedTable& table, const JournalEntries& entries, bool is_undone) {
  const SwitchedPlaces journalled(resolver, table, entries);
  HM_ASSIGN(const auto states, ReadPlaces(catalog, table.name));
  const PlacesInUse used(resolver, journalled, states);
  Inventory left;
  for (const auto& [name, place] : journalled.places) {
    const bool is_at_home = used.Includes(place.home);
    const bool is_aside = used.Includes(place.side);
    if (is_at_home && is_aside) return Invalid("its partitions use both {} and {}", place.home, place.side);
    const bool keeps_home = is_at_home || (!is_aside && (is_undone || !place.switched || place.has_returned));
    const std::string& unused = keeps_home ? place.side : place.home;
    HM_ASSIGN(const SwitchedPlaces::Difference found, keeps_home ? journalled.AtSide(place) : journalled.AtHome(place));
    if (!found.written.empty())
      return Invalid("{} has been written since the switch, and no engine reads it; move it to where {} is, or away",
                     found.written, ItemWords(name));
    if (found.files.empty()) continue;
    HM_TRY(CheckNoOtherTableUses(resolver, references, table, unused));
    const std::string in_use = states.contains(name)
                                   ? WithoutCredentials(FromLatin1Column(Lookup(states.at(name), state::kLocation)))
                               : keeps_home ? place.home
                                            : place.side;
    HM_ASSIGN(const Inventory rows, InventoryAt(resolver, in_use));
    if (std::ranges::none_of(rows, &InventoryItem::IsData) && (states.contains(name) || keeps_home))
      return Invalid("{} holds no data, so the files in {} may be all that is left of {}", in_use, unused,
                     ItemWords(name));
    left.append_range(found.files);
    for (const std::string& location : found.by_products) left.push_back({location});
  }
  return left;
}

}  // namespace hivemend
