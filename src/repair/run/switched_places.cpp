#include "repair/run/switched_places.h"

#include <algorithm>

#include "base/batches.h"
#include "base/entries_below.h"
#include "model/latin1_column.h"

namespace hivemend {

SwitchedPlaces::SwitchedPlaces(const Resolver& resolver, const PlannedTable& table, const JournalEntries& entries)
    : ledger(RewriteLedger::Of(entries, step_type::kStageFiles)), resolver_(resolver), rewrite_(table.ItsRewrite()) {
  for (const std::string& name : rewrite_.partitions) {
    const Preconditions::Place* known = table.preconditions.Find(name);
    const std::string home = WithoutEndSlash(known != nullptr ? table.preconditions.LocationOf(*known) : rewrite_.root);
    places[name] = {home, rewrite_.SideOf(home)};
  }
  for (const JournalEntry& entry : entries) {
    for (const std::string& item : entry.items) {
      const auto place = places.find(item);
      if (place == places.end()) continue;
      if (entry.type == &step_type::kSwitchLocation)
        place->second.switched = {.items = {item}, .from = entry.from, .to = entry.to, .done = entry.done};
      if (entry.type == &step_type::kSwitchBack && entry.done) place->second.has_returned = true;
    }
  }
}

std::string SwitchedPlaces::Difference::Words() const {
  return !written.empty() ? written + " has been written" : !gone.empty() ? gone + " is gone" : "";
}

Result<SwitchedPlaces::Difference> SwitchedPlaces::Compare(const std::string& directory, Parameters marks) const {
  WatchedPlace now{.location = directory};
  HM_TRY(ListPlace(resolver_, "", now));
  Difference difference{.written = now.scratch, .by_products = std::move(now.by_products)};
  for (InventoryItem& file : now.files) {
    const auto known = marks.find(file.suffix);
    // A change of owner or mode alters the rest of a SourceMark.
    if (known == marks.end() || !IsWithin(known->second, FileMark(file))) {
      difference.written = file.suffix;
      continue;
    }
    marks.erase(known);
    difference.files.push_back(std::move(file));
  }
  if (!marks.empty()) difference.gone = marks.begin()->first;
  return difference;
}

Result<SwitchedPlaces::Difference> SwitchedPlaces::AtHome(const Place& place) const {
  return Compare(place.home, {std::from_range, EntriesBelow(ledger.sources, place.home)});
}

Result<SwitchedPlaces::Difference> SwitchedPlaces::AtSide(const Place& place) const {
  Parameters marks;
  for (const auto& [location, copy] : EntriesBelow(ledger.copies, place.home))
    marks[rewrite_.SideOf(location)] = Lookup(copy, state::kReplacement);
  return Compare(place.side, std::move(marks));
}

bool SwitchedPlaces::PointsTo(const State& state, const std::string& directory) const {
  const std::string identity = resolver_.Identity(directory);
  return std::ranges::any_of(std::array{state::kLocation, state::kPath}, [&](const char* field) {
    // No engine follows a partition's `path`.
    if (!state.contains(field) || (field == std::string_view(state::kPath) && !state.contains(state::kKeys)))
      return false;
    const std::string own = resolver_.Identity(WithoutCredentials(FromLatin1Column(state.at(field))));
    return IsWithin(own, identity) && RootBeside(std::string_view(own).substr(identity.size() - 1)).empty();
  });
}

Result<std::map<std::string, State>> ReadPlaces(StateReader& catalog, const std::string& table) {
  constexpr std::size_t kPlacesAtOnce = 1000;
  std::map<std::string, State> places;
  HM_ASSIGN(State whole, catalog.ReadTable(table));
  if (whole.empty()) return places;
  if (ColumnsIn(Lookup(whole, state::kKeys)).empty()) places[""] = std::move(whole);
  HM_ASSIGN(const Strings names, places.empty() ? catalog.PartitionNames(table) : Strings());
  for (const Strings& batch : InBatchesOf(names, kPlacesAtOnce)) {
    HM_ASSIGN(const std::vector<State> states, catalog.Read(table, batch, {.spares_parameters = true}));
    for (std::size_t i = 0; i < batch.size(); ++i) places[batch[i]] = Patched({}, {state::kLocation}, states[i]);
  }
  return places;
}

bool HasStaged(const JournalEntries& entries) {
  return std::ranges::contains(entries, &step_type::kStageFiles, &JournalEntry::type);
}

}  // namespace hivemend
