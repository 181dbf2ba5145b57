#include "repair/prefix_change.h"

#include <algorithm>

#include "base/workers.h"
#include "model/latin1_column.h"
#include "model/projection.h"
#include "model/table_kind.h"
#include "repair/move_safety.h"

namespace hivemend {
namespace {

constexpr const char* kTemplateField = "parameter:storage.location.template";

using Sizes = std::map<std::string, std::uint64_t>;

/// Of the data, and of a table format's metadata.
Sizes SizesIn(const Inventory& inventory) {
  Sizes sizes;
  for (const InventoryItem& item : inventory) {
    const bool is_metadata = std::ranges::any_of(
        Split(item.suffix, '/'), [](std::string_view name) { return KindMarkedBy(name) != TableKind::kPlain; });
    if (item.IsData() || (is_metadata && !item.IsDirectory() && !item.suffix.ends_with(".crc")))
      sizes[item.suffix] = item.size;
  }
  return sizes;
}

Status CompareFiles(const PlaceChange& change, const Inventory& before, const Inventory& after) {
  const Sizes old = SizesIn(before);
  const Sizes fresh = SizesIn(after);
  const auto [one, other] = std::ranges::mismatch(old, fresh);
  if (one == old.end() && other == fresh.end()) return {};
  if (one == old.end() || (other != fresh.end() && other->first < one->first))
    return Invalid("{}{} is not in {}", change.to, other->first, change.from);
  return fresh.contains(one->first) ? Invalid("{}{} has another size in {}", change.from, one->first, change.to)
                                    : Invalid("{}{} is not in {}", change.from, one->first, change.to);
}

Status ProveOne(const Resolver& resolver, bool compares, const PlaceChange& change) {
  const Result<Address> target = resolver.Resolve(change.to);
  if (!target) return Within(change.to, target.error());
  const bool lists = change.proof == PlaceChange::Proof::kSameFiles;
  HM_ASSIGN(const Inventory after, lists ? InventoryAt(resolver, change.to) : Inventory());
  const Status found = after.empty() ? target->Probe() : Status();
  if (!found && found.error().kind != ErrorKind::kAbsent) return Within("cannot list " + change.to, found.error());
  if (std::ranges::any_of(after,
                          [](const InventoryItem& item) { return item.suffix.starts_with("/_spark_metadata/"); }))
    return Invalid(
        "{} is the sink of a Spark stream, whose log names each file by its full path, and hivemend cannot change that",
        change.to);
  HM_ASSIGN(const Inventory before, compares && (lists || !found) && resolver.Resolve(change.from)
                                        ? InventoryAt(resolver, change.from)
                                        : Inventory());
  // Copying tools leave out a directory with nothing in it.
  if (!found) return !before.empty() && SizesIn(before).empty() ? Status() : Invalid("{} does not exist", change.to);
  return before.empty() ? Status() : CompareFiles(change, before, after);
}

Status ForEachChange(std::vector<PlaceChange> changes, int threads,
                     const std::function<Status(const PlaceChange&)>& prove) {
  std::erase_if(changes, [](const PlaceChange& change) { return change.proof == PlaceChange::Proof::kNone; });
  std::ranges::sort(changes);
  changes.erase(std::ranges::unique(changes).begin(), changes.end());
  std::vector<Status> proofs(changes.size());
  Workers(threads).ForEach(changes.size(), [&](std::size_t i) { proofs[i] = prove(changes[i]); });
  const auto failed = std::ranges::find(proofs, false, &Status::has_value);
  // Nothing has been written, so no failure leaves a doubt.
  return failed == proofs.end() ? Status() : Invalid("{}", failed->error().message);
}

PlaceChange::Proof ProofFor(PlaceOwner owner, const State& state, std::string_view field) {
  using enum PlaceChange::Proof;
  const bool is_directory = field == state::kLocation || field == state::kManagedLocation || field == state::kPath;
  if (!is_directory) return kSameFiles;
  // No engine follows a partition's `path`, or Spark's stand-in for a LOCATION.
  if ((owner == PlaceOwner::kPartition && field == state::kPath) || Lookup(state, field).ends_with("-__PLACEHOLDER__"))
    return kNone;
  const bool has_own_partitions = owner == PlaceOwner::kTable && !ColumnsIn(Lookup(state, state::kKeys)).empty() &&
                                  (!state.contains("parameter:spark.sql.sources.provider") ||
                                   Lookup(state, "parameter:spark.sql.partitionProvider") == "catalog");
  return owner == PlaceOwner::kDatabase || has_own_partitions ? kExists : kSameFiles;
}

}  // namespace

std::optional<std::string> PrefixChange::Of(std::string_view location) const {
  const std::string spelt = Location::Parse(location).ToString();
  const std::string old = Location::Parse(from).ToString();
  const std::string fresh = Location::Parse(to).ToString();
  if (!IsWithin(spelt, old) || (fresh.size() > old.size() && IsWithin(spelt, fresh))) return std::nullopt;
  std::string changed = to + spelt.substr(old.size());
  return location == changed || location == changed + "/" ? std::nullopt : std::optional(std::move(changed));
}

State PrefixChange::FieldsOf(const State& state) const {
  State fields;
  for (const auto& [field, value] : state) {
    if (std::optional<std::string> changed = IsRelocated(field) ? Of(FromLatin1Column(value)) : std::nullopt)
      fields[field] = *std::move(changed);
  }
  return fields;
}

bool IsRelocated(std::string_view field) {
  return NamesOwnerOfPlace(field) || Contains({state::kLocation, state::kManagedLocation, state::kPath,
                                               "parameter:avro.schema.url", "serde:avro.schema.url", kTemplateField},
                                              field);
}

std::vector<PlaceChange> PlaceChangesOf(PlaceOwner owner, const State& state, const State& fields) {
  std::vector<PlaceChange> changes;
  for (const auto& [field, value] : fields) {
    PlaceChange& change = changes.emplace_back(WithoutCredentials(FromLatin1Column(Lookup(state, field))),
                                               FromLatin1Column(value), ProofFor(owner, state, field));
    if (field == kTemplateField)
      change = {TemplateRoot(change.from), TemplateRoot(change.to), PlaceChange::Proof::kSameFiles};
    // No partition speaks for the directories that projection finds below it.
    if (field == state::kLocation && IsTrue(state, "parameter:projection.enabled") && !state.contains(kTemplateField))
      change.proof = PlaceChange::Proof::kSameFiles;
  }
  return changes;
}

Status ProveRelocation(const Resolver& resolver, bool compares, std::vector<PlaceChange> changes, int threads) {
  return ForEachChange(std::move(changes), threads,
                       [&](const PlaceChange& change) { return ProveOne(resolver, compares, change); });
}

Status ProveReturn(const Resolver& resolver, std::vector<PlaceChange> changes, int threads) {
  return ForEachChange(std::move(changes), threads, [&](const PlaceChange& change) -> Status {
    if (change.proof != PlaceChange::Proof::kSameFiles || !resolver.Resolve(change.from)) return {};
    HM_ASSIGN(const Inventory before, InventoryAt(resolver, change.from));
    HM_ASSIGN(const Inventory after, before.empty() ? Inventory() : InventoryAt(resolver, change.to));
    return after.empty() ? Status() : CompareFiles(change, before, after);
  });
}

}  // namespace hivemend
