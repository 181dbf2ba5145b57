#include "repair/run/drift.h"

#include <algorithm>

#include "base/batches.h"
#include "base/wording.h"
#include "base/workers.h"
#include "model/location.h"
#include "model/partition_filter.h"
#include "model/shown_parameters.h"
#include "repair/preconditions.h"
#include "scan/directory_scan.h"
#include "types/datetime.h"

namespace hivemend {
namespace {

constexpr std::size_t kPartitionsReadAtOnce = 1000;

struct SeenDirectory {
  std::string mark;
  std::string busy;  ///< The scratch directory of a job that has written within a day.
};

Result<SeenDirectory> ListingNow(const Resolver& resolver, const std::string& location, bool heeds_jobs) {
  HM_ASSIGN(const Address address, resolver.Resolve(location));
  const Result<Listing> listing = ListTree(address);
  if (!listing) {
    if (listing.error().kind != ErrorKind::kAbsent) return std::unexpected(listing.error());
    HM_TRY(resolver.ProvesAbsence(address));
    return SeenDirectory{ListingMark({.presence = Presence::kAbsent})};
  }
  SeenDirectory seen{ListingMark(Summarise(*listing))};
  for (const std::string& scratch : heeds_jobs ? listing->scratch : Strings()) {
    HM_ASSIGN(const Inventory written, address.Child(scratch).TakeInventory());
    if (NewestIn(written) > Now() - kSecondsPerDay) seen.busy = JoinPath(location, scratch);
  }
  return seen;
}

std::string ListingWords(const std::string& location, const std::string& was, const std::string& is) {
  const auto files = [](const std::string& mark) {
    return static_cast<std::uint64_t>(ParseInteger(Split(mark, '/')[0]).value_or(0));
  };
  if (!was.contains('/') || !is.contains('/'))
    return fmt::format("{} {}", location, is.contains('/') ? "exists again" : "is gone");
  if (files(was) == files(is)) return fmt::format("a file in {} has another name, size or time", location);
  return fmt::format("{} had {}, and has {}", location, Count(files(was), "file"), files(is));
}

}  // namespace

DriftFinder::DriftFinder(const RunContext& context, const PlannedTable& table, Files files)
    : context_(context),
      table_(table.name),
      preconditions_(table.preconditions),
      files_(files),
      heeds_jobs_(table.migration != nullptr) {
  for (const PlanStep* step : context.steps.Of(table.name)) {
    if (!step->subject.empty()) continue;
    for (const Change& change : step->changes) {
      for (const std::string& item : change.items) changes_.emplace(item, &change);
    }
  }
}

Status DriftFinder::CheckIdentity(const State& now) const {
  if (now.empty())
    return Invalid(
        "it does not exist here: it was dropped or renamed, or this is not the metastore that was planned for");
  if (FieldOf(now, state::kCreated) == FieldOf(preconditions_.table, state::kCreated)) return {};
  return Invalid(
      "it was created at another time than the table that was planned for: it was dropped and created again, or this "
      "is another metastore");
}

void DriftFinder::Compare(const std::string& item, const State& planned, const State& now, bool strict,
                          Drifts& drifts) const {
  for (const std::string& field : Transition{item, planned, now}.Changed()) {
    const std::optional<std::string_view> value = FieldOf(now, field);
    if (IsStatistic(field) || IsStamp(field) || (!strict && !BearsOnReading(field))) continue;
    // A plan has neither a partition's parameters nor its `path`, which no engine follows.
    if (!item.empty() && (field.starts_with(state::kParameter) || field == state::kPath)) continue;
    const auto [first, end] = changes_.equal_range(item);
    const bool is_ours = std::any_of(first, end, [&](const auto& each) {
      const Change& change = *each.second;
      return (change.after.contains(field) || Contains(change.unset, field)) &&
             SameValue(field, value, FieldOf(change.after, field));
    });
    if (is_ours || SameValue(field, value, FieldOf(planned, field)) ||
        (value && Concealed(field, *value) == FieldOf(planned, field)) ||
        (!planned.contains(field) && HoldsSecret(field, value.value_or(""))))
      continue;
    drifts.push_back({item, ChangeWords(field, FieldOf(planned, field), value)});
  }
}

Drifts DriftFinder::OfTable(const State& now, bool strict) const {
  Drifts drifts;
  Compare("", preconditions_.table, now, strict, drifts);
  return drifts;
}

Drifts DriftFinder::OfPartition(const std::string& name, const State& now) const {
  Drifts drifts;
  const Preconditions::Place* place = preconditions_.Find(name);
  if (place == nullptr || now.empty()) return drifts;
  State planned = preconditions_.storages.at(place->storage);
  planned[state::kLocation] = preconditions_.LocationOf(*place);
  State seen = now;
  std::erase_if(seen, [](const auto& each) {
    return Contains({state::kRecord, state::kGrants, state::kOutputFormat}, each.first);
  });
  Compare(name, planned, seen, false, drifts);
  return drifts;
}

Result<Drifts> DriftFinder::OfFiles(const Strings& items) const {
  struct Place {
    std::string item;
    std::string location;
    std::string listing;
    Result<SeenDirectory> now;
  };
  if (files_ == Files::kIgnored) return Drifts();
  std::vector<Place> places;
  const std::string_view root = Lookup(preconditions_.table, state::kLocation);
  for (const std::string& item : items) {
    const Preconditions::Place* partition = preconditions_.Find(item);
    if (partition != nullptr && !partition->listing.empty())
      places.push_back({item, preconditions_.LocationOf(*partition), partition->listing});
    if (const auto added = preconditions_.directories.find(JoinPath(root, item));
        !item.empty() && added != preconditions_.directories.end())
      places.push_back({item, added->first, added->second});
    if (!item.empty()) continue;
    for (const auto& [location, listing] : preconditions_.directories) {
      const bool is_partition = location.size() > root.size() && IsWithin(location, root) &&
                                changes_.contains(std::string_view(location).substr(root.size() + 1));
      if (!is_partition) places.push_back({item, location, listing});
    }
  }
  Workers(context_.options.policy.max_requests).ForEach(places.size(), [&](std::size_t i) {
    places[i].now = ListingNow(context_.resolver, places[i].location, heeds_jobs_);
  });
  Drifts drifts;
  for (const Place& place : places) {
    if (!place.now) return Within("cannot list " + place.location, place.now.error());
    if (place.now->mark != place.listing)
      drifts.push_back({place.item, ListingWords(place.location, place.listing, place.now->mark)});
    if (!place.now->busy.empty())
      drifts.push_back(
          {place.item, fmt::format("a job seems to be writing {}, or has died and left it", place.now->busy)});
  }
  return drifts;
}

Result<Drifts> DriftFinder::OfPartitionSet(const State& table) const {
  const Fields keys = ColumnList::From(ColumnsIn(Lookup(table, state::kKeys)))->fields;
  Drifts drifts;
  // The partitions that a migration has left in the metastore do not count.
  if (keys.empty() || preconditions_.table.contains(state::kPointer)) return drifts;
  HM_ASSIGN(const PartitionFilter filter, PartitionFilter::Parse(context_.plan.partition_filter));
  HM_ASSIGN(Strings names, context_.catalog.PartitionNames(table_));
  std::ranges::sort(names);
  const auto is_ours = [&](const std::string& name) {
    const auto [first, end] = changes_.equal_range(name);
    return std::any_of(first, end, [](const auto& each) { return Contains(each.second->Touched(), state::kExists); });
  };
  for (const std::string& name : names) {
    if (preconditions_.Find(name) == nullptr && filter.Matches(name, keys) && !is_ours(name))
      drifts.push_back({name, "it is new", Drift::Kind::kNew});
  }
  for (const Preconditions::Place& place : preconditions_.partitions) {
    if (!std::ranges::binary_search(names, place.name) && !is_ours(place.name))
      drifts.push_back({place.name, "it is gone", Drift::Kind::kGone});
  }
  return drifts;
}

Result<Drifts> DriftFinder::OfEverything(const State& table, bool strict) const {
  Drifts drifts = OfTable(table, strict);
  HM_ASSIGN(const Drifts of_set, OfPartitionSet(table));
  drifts.append_range(of_set);
  Strings items;
  for (const Preconditions::Place& place : preconditions_.partitions) items.push_back(place.name);
  for (const Strings& batch : InBatchesOf(items, kPartitionsReadAtOnce)) {
    HM_ASSIGN(const std::vector<State> states, context_.catalog.Read(table_, batch, {.spares_parameters = true}));
    for (std::size_t i = 0; i < batch.size(); ++i) drifts.append_range(OfPartition(batch[i], states[i]));
  }
  items.emplace_back();
  for (const auto& [item, change] : changes_) {
    if (change->after.contains(state::kExists)) items.emplace_back(item);
  }
  HM_ASSIGN(const Drifts of_files, OfFiles(items));
  drifts.append_range(of_files);
  return drifts;
}

Status CheckWasNotMigrated(StateReader& catalog, const PlannedTable& table) {
  if (!table.IsTable() || table.preconditions.table.contains(state::kPointer)) return {};
  HM_ASSIGN(const State now, catalog.ReadTable(table.NameAfter()));
  return now.contains(state::kPointer)
             ? Invalid("it has become an Iceberg table since the run, and its snapshots name its files")
             : Status();
}

std::string DriftWords(const Drifts& drifts) {
  constexpr std::size_t kShown = 3;
  Strings words;
  for (const Drift& drift : std::span(drifts).first(std::min(kShown, drifts.size())))
    words.push_back(ItemWords(drift.item) + ": " + drift.what);
  if (drifts.size() > kShown) words.push_back(fmt::format("and {} more", Grouped(drifts.size() - kShown)));
  return Join(words, "; ");
}

Status RefuseDrift(const Drifts& drifts) {
  return drifts.empty() ? Status()
                        : Invalid("it has changed since the plan was made, so plan again. {}", DriftWords(drifts));
}

}  // namespace hivemend
