#include <algorithm>
#include <mutex>
#include <ranges>
#include <set>

#include "base/entries_below.h"
#include "base/wording.h"
#include "base/workers.h"
#include "model/partition_name.h"
#include "model/projection.h"
#include "model/table_kind.h"
#include "scan/directory_marks.h"
#include "scan/indirect_places.h"
#include "scan/references.h"
#include "storage/listing.h"

namespace hivemend {
namespace {

using enum Reference::Kind;

bool LooksLikeLocation(std::string_view text) {
  return text.starts_with('/') || (text.contains(":/") && !Location::Parse(text).scheme.empty());
}

/// The places that a whole value, or each item of a list, names. These are resolved, which a search cannot do.
Strings ReadingsOf(std::string_view text) {
  Strings readings{std::string(text)};
  for (const std::string_view part : Split(text, ',')) {
    const std::size_t first = part.find_first_not_of(" \t\r\n[\"'");
    const std::string_view bare =
        first == std::string_view::npos ? "" : part.substr(first, part.find_last_not_of(" \t\r\n]\"'") + 1 - first);
    if (LooksLikeLocation(bare)) AddOnce(readings, bare);
  }
  for (const std::string& reading : Strings(readings)) AddOnce(readings, UnescapePathName(reading));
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

  Status Read() {
    const CatalogInfo& info = warehouse_.catalog().Info();
    if (!info.unknown_locations.empty()) return Invalid("{}", Listed(info.unknown_locations, 3));
    if (!info.omissions.empty()) return Invalid("{}", info.omissions[0]);
    if (info.may_hide_tables) references_.may_hide_tables_.push_back(warehouse_.source().name);
    if (info.is_governed) references_.governed_.push_back(warehouse_.source().name);
    if (info.copied_at && (!references_.oldest_copy_ || info.copied_at < references_.oldest_copy_->first))
      references_.oldest_copy_ = {*info.copied_at, warehouse_.source().name};
    for (const Database& database : warehouse_.databases()) {
      for (const std::string& location : database.locations) {
        Add(location, kDatabase, nullptr, "the database " + database.name);
        if (is_own_) references_.roots_.emplace(resolver_.Identity(location), location);
        references_.root_paths_.insert(Location::Parse(location).path);
      }
    }
    for (const TableOutline& outline : warehouse_.outlines()) AddTable(outline);
    HM_ASSIGN(const CatalogHealth health, warehouse_.catalog().Health());
    for (const std::string& location : health.dangling_locations)
      Add(location, kData, nullptr, "a row that belongs to no table");
    return AddMentions();
  }

  Status AddIndirect(const IndirectSearch& search, References::FileMemo& memo) {
    const std::vector<TableOutline>& outlines = warehouse_.outlines();
    std::mutex mutex;
    Status status;
    Workers(warehouse_.access().policy.max_requests).ForEach(outlines.size(), [&](std::size_t i) {
      const Table& table = outlines[i].table;
      const std::string key = Join(
          {table.FullName(), table.location, table.spark_path, std::string(Lookup(table.parameters, kMetadataPointer))},
          " ");
      std::unique_lock lock(mutex);
      if (!memo.contains(key)) {
        lock.unlock();
        const Result<IndirectPlaces> found =
            warehouse_.catalog().ReadTable(outlines[i]).and_then([&](const Table& whole) {
              return FindIndirectPlaces(search, whole, outlines[i].outside_partitions);
            });
        lock.lock();
        if (!found) return void(status = hivemend::Within(table.FullName(), found.error()));
        memo[key] = *found;
      }
      const IndirectPlaces& found = memo.at(key);
      for (const std::string& place : found.of_links)
        references_.by_identity_.emplace(
            place, Reference{kData, is_own_ ? table.FullName() : "", "a symbolic link in " + table.FullName()});
      for (const std::string& text : found.of_metadata) Add(text, kMention, &table, "the metadata");
      for (const std::string& root : {table.location, table.spark_path})
        Add(found.is_table_format ? root : "", kMention, &table, "the table format", false);
    });
    return status;
  }

  /// A table format's table needs no metastore, and may read the files of others.
  Status AddUnregistered(const IndirectSearch& search, const Strings& tops, References::FileMemo& memo) {
    for (const std::string& top : tops) {
      if (!memo.contains(top)) {
        IndirectPlaces found;
        HM_TRY(FindUnregistered(search, top, 0, found.of_metadata));
        memo[top] = std::move(found);
      }
      for (const std::string& text : memo.at(top).of_metadata)
        Add(text, kMention, nullptr, fmt::format("the metadata of a table below {} that no metastore has", top));
    }
    return {};
  }

 private:
  void Add(std::string_view text, Reference::Kind kind, const Table* table, std::string words,
           bool is_searched = true) {
    if (table != nullptr) words += " of " + table->FullName();
    if (!is_own_) words += " in " + warehouse_.source().name;
    const Reference reference{kind, table != nullptr && is_own_ ? table->FullName() : "", std::move(words)};
    if (kind == kMention && is_searched) {
      references_.texts_.Add(text, references_.of_texts_.size());
      references_.of_texts_.push_back(reference);
    }
    std::set<std::string> identities;
    for (const std::string& reading : ReadingsOf(WithoutCredentials(text))) {
      const Location location = Location::Parse(reading);
      if (kind == kMention && location.path.empty()) continue;  // A delimiter, or a server's address.
      identities.insert(resolver_.Identity(reading));
      // Any other host may be an old name of this one, or a router before it.
      for (const std::string& file_system : file_systems_)
        identities.insert(resolver_.Identity(file_system + location.path));
      if (kind != kData) continue;
      for (const std::string_view name : Split(location.path, '/') | std::views::drop(1))
        references_.locations_by_name_.emplace(name, references_.locations_.size());
      references_.locations_.emplace_back(location.ToString(), reference);
    }
    for (const std::string& identity : identities) references_.by_identity_.emplace(identity, reference);
  }

  Status FindUnregistered(const IndirectSearch& search, const std::string& location, int depth, Strings& texts) const {
    constexpr int kDeepest = 4;
    const Result<Address> address = resolver_.Resolve(location);
    if (!address) return {};
    const auto is_data = [](const Reference& each) { return each.kind == kData; };
    if (depth > 0 && (references_.roots_.contains(address->Identity()) ||
                      references_.Above(address->Identity() + "/x", is_data) != nullptr))
      return {};
    const Result<std::vector<Entry>> entries = address->List();
    const Result<std::string_view> format =
        entries.and_then([&](const auto& listed) { return FormatAt(*address, listed); });
    if (!format && search.is_exhaustive && format.error().kind != ErrorKind::kAbsent)
      return hivemend::Within("cannot list " + location, format.error());
    if (!format) return {};
    if (!format->empty()) {
      const Result<IndirectPlaces> found = FindIndirectPlaces(search, location);
      if (!found) return hivemend::Within(location, found.error());
      texts.append_range(found->of_metadata);
      if (depth > 0) return {};
    }
    for (const Entry& entry : *entries) {
      if (depth < kDeepest && entry.is_directory && !entry.is_link && !IsHiddenName(entry.name) &&
          !entry.name.contains('='))
        HM_TRY(FindUnregistered(search, JoinPath(location, entry.name), depth + 1, texts));
    }
    return {};
  }

  void AddTable(const TableOutline& outline) {
    const Table& table = outline.table;
    tables_[table.id] = &table;
    Add(table.location, kData, &table, "the location");
    Add(table.spark_path, SparkProvider(table).empty() ? kStrayPath : kData, &table, "the `path`");
    Add(TemplateRoot(table), kData, &table, "the location template");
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

  const Warehouse& warehouse_;
  const Resolver& resolver_;
  bool is_own_;
  const Strings& file_systems_;
  References& references_;
  std::map<std::int64_t, const Table*> tables_;
};

Result<References> References::Read(const Warehouse& own, const Scope& scope, FileMemo& memo) {
  Strings file_systems;
  for (const TableOutline& outline : own.outlines())
    AddOnce(file_systems, Location::Parse(outline.table.location).FileSystem());
  for (const Database& database : own.databases()) {
    for (const std::string& location : database.locations)
      AddOnce(file_systems, Location::Parse(location).FileSystem());
  }
  References references(own.resolver());
  IndirectSearch search{.resolver = own.resolver(), .is_exhaustive = !scope.garbage_roots.empty()};
  Strings tops = scope.garbage_roots;
  for (const Database& database : own.databases()) tops.append_range(database.locations);
  SortUnique(tops);
  for (const std::string& top : tops) {
    for (const std::string_view name : Split(top, '/')) search.shared_names.emplace(name);
  }
  const auto add = [&](const Warehouse& warehouse) {
    ReferenceReader reader(warehouse, &warehouse == &own, file_systems, references);
    Status read = reader.Read().and_then([&] { return reader.AddIndirect(search, memo); });
    if (read && &warehouse == &own) read = reader.AddUnregistered(search, tops, memo);
    return read ? read
                : hivemend::Within(fmt::format("not all that {} points to is known", warehouse.source().name),
                                   read.error());
  };
  HM_TRY(add(own));
  for (const std::string& other : scope.other_metastores) {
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
  references.texts_.Finish();
  return references;
}

}  // namespace hivemend
