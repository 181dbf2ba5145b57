#include "repair/run/rewrite_survey.h"

#include <algorithm>

#include "base/batches.h"
#include "repair/move_safety.h"
#include "repair/preconditions.h"
#include "repair/run/drift.h"
#include "scan/directory_scan.h"
#include "types/datetime.h"

namespace hivemend {
namespace {

bool IsByProduct(std::string_view suffix) {
  std::string_view name = BaseName(suffix);
  const bool is_checksum = name.starts_with('.') && name.ends_with(".crc") && name.size() > 5;
  if (is_checksum) name = name.substr(1, name.size() - 5);
  return std::ranges::none_of(Split(ParentPath(suffix), '/'), IsHiddenName) &&
         (name == "_metadata" || name == "_common_metadata" || (is_checksum && !IsHiddenName(name)));
}

Status AddLaterPlaces(RunContext& context, const PlannedTable& table, Strings names,
                      std::vector<WatchedPlace>& places) {
  constexpr std::size_t kReadAtOnce = 1000;
  std::erase_if(names, [&](const std::string& name) { return table.preconditions.Find(name) != nullptr; });
  for (const Strings& batch : InBatchesOf(names, kReadAtOnce)) {
    HM_ASSIGN(std::vector<State> states, context.catalog.Read(table.name, batch, {.spares_parameters = true}));
    for (std::size_t i = 0; i < batch.size(); ++i) {
      if (states[i].empty()) continue;
      const std::string location = WithoutCredentials(Lookup(states[i], state::kLocation));
      places.push_back({batch[i], location, std::make_shared<State>(std::move(states[i])), true});
    }
  }
  return {};
}

}  // namespace

Status ListPlace(const Resolver& resolver, std::string_view planned, WatchedPlace& place) {
  place.location = WithoutEndSlash(place.location);
  HM_ASSIGN(Inventory inventory, InventoryAt(resolver, place.location));
  if (const std::string obstacle = ObstacleIn(inventory); !obstacle.empty())
    return Invalid("in {}, {}", place.location, obstacle);
  Listing listing;
  for (InventoryItem& item : inventory) {
    if (std::ranges::any_of(Split(item.suffix, '/'), IsStagingName) && item.modified > Now() - kSecondsPerDay)
      place.scratch = place.location + item.suffix;
    if (!item.IsDirectory() && IsByProduct(item.suffix)) place.by_products.push_back(place.location + item.suffix);
    if (!item.IsData()) continue;
    listing.files.push_back({item.suffix.substr(item.suffix.empty() ? 0 : 1), item.size, item.modified, {}, item.fine});
    item.suffix.insert(0, place.location);
    place.files.push_back(std::move(item));
  }
  place.is_as_planned = !place.is_later && (planned == ListingMark(Summarise(listing)) ||
                                            (listing.files.empty() && planned == ListingMark({Presence::kAbsent})));
  return {};
}

Result<std::vector<WatchedPlace>> SurveyRewrite(RunContext& context, const PlannedTable& table) {
  const Rewrite& rewrite = *context.plan.RewriteOf(table.name);
  const Preconditions& preconditions = table.preconditions;
  std::vector<WatchedPlace> places;
  if (rewrite.partitions == Strings{""}) {
    places.push_back({"", rewrite.root, std::make_shared<State>(preconditions.table)});
  } else {
    HM_ASSIGN(Strings names, context.catalog.PartitionNames(table.name));
    std::ranges::sort(names);
    std::vector<std::shared_ptr<const State>> storages;
    storages.reserve(preconditions.storages.size());
    for (const State& storage : preconditions.storages) storages.push_back(std::make_shared<State>(storage));
    for (const std::string& name : rewrite.partitions) {
      const Preconditions::Place* known = preconditions.Find(name);
      if (known != nullptr && std::ranges::binary_search(names, name))
        places.push_back({name, preconditions.LocationOf(*known), storages.at(known->storage)});
    }
    if (rewrite.ChangesColumns()) HM_TRY(AddLaterPlaces(context, table, std::move(names), places));
  }
  HM_TRY(FileAccess::ForEachOn(context.options.policy.max_requests, places.size(), [&](std::size_t i) {
    const Preconditions::Place* known = preconditions.Find(places[i].name);
    return ListPlace(context.resolver,
                     known != nullptr ? known->listing : Lookup(preconditions.directories, rewrite.root), places[i]);
  }));
  return places;
}

Status CheckRewrittenTable(const RunContext& context, const PlannedTable& table, const State& now, bool is_first) {
  HM_ASSIGN(Drifts drifts, DriftFinder(context, table, DriftFinder::Files::kIgnored).OfEverything(now, is_first));
  std::erase_if(drifts, [](const Drift& drift) { return drift.kind != Drift::Kind::kChanged; });
  return RefuseDrift(drifts);
}

Status CheckBeforeCutover(RunContext& context, const PlannedTable& table, const std::vector<WatchedPlace>& places) {
  Strings locations;
  for (const WatchedPlace& place : places) {
    if (context.run.attempts.empty() && !place.is_as_planned)
      return StopsCutover(ItemWords(place.name) + " has been written since the plan was made");
    locations.push_back(place.location);
  }
  HM_ASSIGN(const References* const references, context.references(true));
  return CheckRewriteIsSafe(*references, context.resolver, table, locations);
}

std::unexpected<Error> StopsCutover(std::string_view what) {
  return Invalid("{}, so the cut-over has stopped; run the same command again to include that change", what);
}

}  // namespace hivemend
