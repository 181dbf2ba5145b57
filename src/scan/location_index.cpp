#include "scan/location_index.h"

#include <algorithm>

#include "base/entries_below.h"
#include "model/projection.h"
#include "model/table_kind.h"

namespace hivemend {
namespace {

constexpr std::size_t kMaxOverlaps = 1000;

/// Calls `visit` with each place above `identity`, nearest first.
template <typename Visit>
void ForEachAncestor(std::string_view identity, Visit visit) {
  for (std::size_t slash = identity.rfind('/');
       slash != std::string_view::npos && slash > 0 && identity[slash - 1] != '/'; slash = identity.rfind('/')) {
    identity = identity.substr(0, slash);
    visit(identity);
  }
}

}  // namespace

std::vector<LocationIndex::Claim> LocationIndex::ClaimsOf(const TableOutline& outline) {
  const Table& table = outline.table;
  std::vector<Claim> claims;
  if (table.type == "VIRTUAL_VIEW") return claims;
  if (!table.location.empty()) claims.push_back({&table, table.location, table.DropDeletesData()});
  for (const std::string& location : outline.outside_partitions)
    claims.push_back({&table, location, table.DropDeletesData()});
  if (!table.spark_path.empty() && table.spark_path != table.location) {
    claims.push_back({&table, table.spark_path, false, SparkProvider(table).empty()});
  }
  return claims;
}

LocationIndex::LocationIndex(const std::vector<TableOutline>& outlines, const std::vector<Database>& databases,
                             const Resolver& resolver)
    : resolver_(resolver) {
  for (const Database& database : databases) {
    for (const std::string& location : database.locations) roots_.insert(resolver.Identity(location));
  }
  for (const TableOutline& outline : outlines) {
    for (const Claim& claim : ClaimsOf(outline)) {
      claims_.emplace(ProtectLocation(claim.location), claim);
    }
    for (const char* key : {"avro.schema.url", kMetadataPointer, "write.data.path", "write.metadata.path"}) {
      ProtectLocation(Lookup(outline.table.parameters, key));
    }
    ProtectLocation(TemplateRoot(outline.table));
    if (!outline.has_unknown_location && !outline.table.location.empty()) continue;
    for (const Database& database : databases) {  // Its directory is most likely where Hive would have put it.
      if (database.name != outline.table.database || outline.table.type == "VIRTUAL_VIEW") continue;
      for (const std::string& root : database.locations) ProtectLocation(JoinPath(root, outline.table.name));
    }
  }
}

std::string LocationIndex::ProtectLocation(std::string_view location) {
  if (location.empty()) return "";
  const Result<Address> address = resolver_.Resolve(location);
  std::string identity = address ? address->Identity() : resolver_.Identity(location);
  Protect(identity);
  // A host that cannot be reached may be an old name, or another name, of the warehouse's own.
  if (!address) Protect(resolver_.Identity(Location::Parse(location).path));
  return identity;
}

void LocationIndex::Protect(std::string identity) { reached_.insert(std::move(identity)); }

bool LocationIndex::Reaches(std::string_view identity) const {
  bool reached = reached_.contains(identity);
  ForEachAncestor(identity, [&](std::string_view above) { reached = reached || reached_.contains(above); });
  return reached;
}

bool LocationIndex::HasClaimBelow(std::string_view identity) const {
  const std::string prefix = std::string(identity) + "/";
  return std::ranges::any_of(std::array{&reached_, &roots_}, [&](const auto* places) {
    const auto next = places->lower_bound(prefix);
    return next != places->end() && next->starts_with(prefix);
  });
}

Strings LocationIndex::OwnersOf(const std::string& identity) const {
  Strings owners;
  for (auto [at, end] = claims_.equal_range(identity); at != end && owners.size() < kMaxOverlaps; ++at) {
    if (!at->second.stray) AddOnce(owners, at->second.table->FullName());
  }
  return owners;
}

std::vector<Overlap> LocationIndex::OverlapsOf(const TableOutline& outline) const {
  using Relation = Overlap::Relation;
  std::map<const Table*, Overlap> overlaps;
  for (const Claim& mine : ClaimsOf(outline)) {
    const std::string identity = resolver_.Identity(mine.location);
    const auto note = [&](const Claim& other, Relation relation) {
      if ((other.table->id == mine.table->id && other.table->name == mine.table->name &&
           other.table->database == mine.table->database) ||
          other.stray || overlaps.size() >= kMaxOverlaps)
        return;
      Overlap& overlap = overlaps
                             .try_emplace(other.table, other.table->FullName(), std::string(mine.location), relation,
                                          false, false, mine.stray)
                             .first->second;
      // Dropping an inner table takes only its own files, unless it sits on one of the outer table's partitions.
      const bool on_partition =
          BaseName(Location::Parse(relation == Relation::kInsideOther ? mine.location : other.location).path)
              .contains('=');
      overlap.drop_destroys_other |= mine.deleted_on_drop && (relation != Relation::kInsideOther || on_partition);
      overlap.other_drop_destroys |= other.deleted_on_drop && (relation != Relation::kContainsOther || on_partition);
    };
    const auto note_all_at = [&](std::string_view place, Relation relation) {
      for (auto [at, end] = claims_.equal_range(place); at != end && overlaps.size() < kMaxOverlaps; ++at)
        note(at->second, relation);
    };
    note_all_at(identity, Relation::kSame);
    ForEachAncestor(identity, [&](std::string_view above) { note_all_at(above, Relation::kInsideOther); });
    for (const auto& [below, other] : EntriesBelow(claims_, identity)) note(other, Relation::kContainsOther);
  }
  std::vector<Overlap> listed;
  listed.reserve(overlaps.size());
  for (auto& [table, overlap] : overlaps) listed.push_back(std::move(overlap));
  return listed;
}

}  // namespace hivemend
