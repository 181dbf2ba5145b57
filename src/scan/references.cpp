#include "scan/references.h"

#include <algorithm>
#include <mutex>
#include <set>

#include "base/wording.h"
#include "base/workers.h"
#include "model/entries_below.h"
#include "model/partition_name.h"
#include "model/table_kind.h"
#include "scan/indirect_places.h"
#include "storage/listing.h"

namespace hivemend {
namespace {

using enum Reference::Kind;

bool LooksLikeLocation(std::string_view text) {
  return text.starts_with('/') || (text.contains(":/") && !Location::Parse(text).scheme.empty());
}

/// Every place that some reader may take the text for.
Strings ReadingsOf(std::string_view text) {
  Strings readings{std::string(text)};
  for (const std::string_view part : Split(text, ',')) {
    const std::size_t first = part.find_first_not_of(" \t\r\n[\"'");
    const std::string_view bare =
        first == std::string_view::npos ? "" : part.substr(first, part.find_last_not_of(" \t\r\n]\"'") + 1 - first);
    if (LooksLikeLocation(bare)) AddOnce(readings, bare);
  }
  for (const std::string& reading : Strings(readings)) {
    AddOnce(readings, UnescapePathName(reading));
    if (const std::size_t glob = reading.find_first_of("*?[{"); glob != std::string::npos)
      AddOnce(readings, ParentPath(reading.substr(0, glob)));
  }
  std::erase_if(readings, std::not_fn(LooksLikeLocation));
  return readings;
}

}  // namespace

class ReferenceReader {
 public:
  ReferenceReader(const Warehouse& warehouse, bool is_own, const Strings& file_systems, References& references)
      : warehouse_(warehouse),
        resolver_(warehouse.resolver()),
        is_own_(is_own),
        file_systems_(file_systems),
        references_(references) {}

  Status Read(References::Reach reach) {
    const CatalogInfo& info = warehouse_.catalog().Info();
    if (!info.unknown_locations.empty()) return Invalid("{}", Listed(info.unknown_locations, 3));
    if (std::ranges::contains(info.caveats, "orphan-data", &Caveat::rule))
      references_.through_thrift_.push_back(warehouse_.source().name);
    if (info.copied_at && !is_own_)
      references_.cautions_.push_back(fmt::format("{} is a copy from {} ago, and knows no table made since.",
                                                  warehouse_.source().name, Age(Now() - *info.copied_at)));
    for (const Database& database : warehouse_.databases()) {
      for (const std::string& location : database.locations) {
        Add(location, kDatabase, nullptr, "the database " + database.name);
        if (is_own_) references_.roots_.emplace(resolver_.Identity(location), location);
      }
    }
    for (const TableOutline& outline : warehouse_.outlines()) AddTable(outline);
    HM_ASSIGN(const CatalogHealth health, warehouse_.catalog().Health());
    for (const std::string& location : health.dangling_locations)
      Add(location, kData, nullptr, "a row that belongs to no table");
    HM_TRY(AddMentions());
    return reach == References::Reach::kFiles ? AddIndirect() : Status();
  }

 private:
  void Add(std::string_view text, Reference::Kind kind, const Table* table, std::string words) {
    if (table != nullptr) words += " of " + table->FullName();
    if (!is_own_) words += " in " + warehouse_.source().name;
    std::set<std::string> identities;
    for (const std::string& reading : ReadingsOf(WithoutCredentials(text))) {
      if (kind == kMention && Location::Parse(reading).path.empty()) continue;  // A delimiter, or a server's address.
      identities.insert(resolver_.Identity(reading));
      // A host that cannot be reached may be an old name, or another name, of one that can.
      if (resolver_.Resolve(reading) && !reading.starts_with('/')) continue;
      for (const std::string& file_system : file_systems_)
        identities.insert(resolver_.Identity(file_system + Location::Parse(reading).path));
    }
    for (const std::string& identity : identities)
      references_.by_identity_.emplace(identity,
                                       Reference{kind, table != nullptr && is_own_ ? table->FullName() : "", words});
  }

  void AddTable(const TableOutline& outline) {
    const Table& table = outline.table;
    tables_[table.id] = &table;
    Add(table.location, kData, &table, "the location");
    Add(table.spark_path, SparkProvider(table).empty() ? kStrayPath : kData, &table, "the `path`");
    for (const std::string& location : outline.outside_partitions) Add(location, kData, &table, "a partition");
    if (table.type == "VIRTUAL_VIEW" || (!outline.has_unknown_location && !table.location.empty())) return;
    for (const Database& database : warehouse_.databases()) {
      for (const std::string& root : database.name == table.database ? database.locations : Strings())
        Add(JoinPath(root, table.name), kData, &table, "the likely location");
    }
  }

  Status AddMentions() {
    return warehouse_.catalog().ReadMentions([&](std::int64_t id, std::string_view key, std::string_view text) {
      const Table* table = tables_.contains(id) ? tables_.at(id) : nullptr;
      if (key.empty()) return Add(text, kData, table, "a partition");
      Add(text, EqualsIgnoringCase(key, "path") ? kStrayPath : kMention, table, fmt::format("the `{}`", key));
    });
  }

  Status AddIndirect() {
    const std::vector<TableOutline>& outlines = warehouse_.outlines();
    std::mutex mutex;
    Status status;
    Workers(warehouse_.access().policy.max_requests).ForEach(outlines.size(), [&](std::size_t i) {
      const Table& table = outlines[i].table;
      const Result<IndirectPlaces> found = FindIndirectPlaces(warehouse_, outlines[i]);
      const std::scoped_lock lock(mutex);
      if (!found) return void(status = hivemend::Within(table.FullName(), found.error()));
      for (const std::string& place : found->of_links)
        references_.by_identity_.emplace(
            place, Reference{kData, is_own_ ? table.FullName() : "", "a symbolic link in " + table.FullName()});
      for (const std::string& place : found->of_metadata) Add(place, kMention, &table, "the metadata");
      for (const std::string& root : {table.location, table.spark_path})
        Add(found->is_table_format ? root : "", kMention, &table, "the table format");
      if (found->is_unreachable)
        references_.cautions_.push_back(fmt::format(
            "The metadata of {} is out of reach, so files that it has elsewhere are not known.", table.FullName()));
    });
    return status;
  }

  const Warehouse& warehouse_;
  const Resolver& resolver_;
  bool is_own_;
  const Strings& file_systems_;
  References& references_;
  std::map<std::int64_t, const Table*> tables_;
};

Result<References> References::Read(const Warehouse& own, const Strings& others, Reach reach) {
  Strings file_systems;
  for (const TableOutline& outline : own.outlines())
    AddOnce(file_systems, Location::Parse(outline.table.location).FileSystem());
  for (const Database& database : own.databases()) {
    for (const std::string& location : database.locations)
      AddOnce(file_systems, Location::Parse(location).FileSystem());
  }
  References references;
  const auto add = [&](const Warehouse& warehouse) {
    const Status read = ReferenceReader(warehouse, &warehouse == &own, file_systems, references).Read(reach);
    return read ? read
                : hivemend::Within(fmt::format("not all that {} points to is known", warehouse.source().name),
                                   read.error());
  };
  HM_TRY(add(own));
  for (const std::string& other : others) {
    HM_ASSIGN(const MetastoreSource source, LocateMetastore(other, own.access()));
    HM_ASSIGN(const std::unique_ptr<Warehouse> warehouse,
              Warehouse::Open(source, own.access(), own.resolver(), {.for_references = true}));
    HM_TRY(add(*warehouse));
  }
  // A parameter that names the warehouse does not make all of it live.
  std::erase_if(references.by_identity_, [&](const auto& each) {
    const auto below = references.roots_.lower_bound(each.first + "/");
    return each.second.kind == kMention && (references.roots_.contains(each.first) ||
                                            (below != references.roots_.end() && IsWithin(below->first, each.first)));
  });
  std::ranges::sort(references.cautions_);
  return references;
}

const Reference* References::Within(const std::string& identity, const Test& passes) const {
  for (const auto& [first, end] : {by_identity_.equal_range(identity), {EntriesBelow(by_identity_, identity)}}) {
    const auto found = std::find_if(first, end, [&](const auto& each) { return !passes || passes(each.second); });
    if (found != end) return &found->second;
  }
  return nullptr;
}

const Reference* References::Above(const std::string& identity, const Test& passes) const {
  for (std::string_view above = ParentPath(identity); !above.empty(); above = ParentPath(above)) {
    for (auto [at, end] = by_identity_.equal_range(above); at != end; ++at) {
      if (at->second.kind != kDatabase && passes(at->second)) return &at->second;
    }
  }
  return nullptr;
}

const Reference* References::Keeping(const std::string& identity) const {
  if (const Reference* inner = Within(identity)) return inner;
  const bool is_scratch = IsStagingName(BaseName(identity)) && IsHiddenName(BaseName(identity));
  return Above(identity, [&](const Reference& each) { return !is_scratch || each.kind == kMention; });
}

}  // namespace hivemend
