#include "scan/warehouse.h"

#include <algorithm>

#include "base/fatal.h"
#include "base/wording.h"
#include "catalog/snapshot.h"
#include "model/table_kind.h"

namespace hivemend {
namespace {

/// The default database lives at the warehouse's root.
std::string WarehouseRoot(const std::vector<Database>& databases) {
  std::string root;
  for (const Database& database : databases) {
    if (database.locations.empty()) continue;
    const std::string& location = database.locations[0];
    if (database.name == "default") return location;
    if (root.empty()) root = location.substr(0, location.rfind('/'));
  }
  return root;
}

std::string WithoutBackQuotes(std::string_view name) { return ReplaceAll(name, "`", ""); }

}  // namespace

Warehouse::Warehouse(std::unique_ptr<CatalogReader> catalog, Resolver resolver, std::vector<Database> databases,
                     std::vector<TableOutline> outlines)
    : catalog_(std::move(catalog)),
      resolver_(std::move(resolver)),
      databases_(std::move(databases)),
      outlines_(std::move(outlines)),
      index_(std::make_unique<LocationIndex>(outlines_, IsWhole() ? databases_ : std::vector<Database>(), resolver_)) {
  by_name_.reserve(outlines_.size());
  for (const std::string& location : catalog_->Info().neighbourhood.value_or({}).locations)
    covered_.push_back(resolver_.Identity(location));
  for (const TableOutline& outline : outlines_) by_name_.emplace(outline.table.FullName(), &outline);
}

const TableOutline* Warehouse::Named(const std::string& full_name) const {
  const auto found = by_name_.find(full_name);
  if (found != by_name_.end()) return found->second;
  return IsWhole() || Contains(focus_, full_name) ? nullptr : Whole().Named(full_name);
}

const Warehouse& Warehouse::Whole() const {
  if (IsWhole()) return *this;
  std::call_once(has_whole_, [&] {
    Result<std::unique_ptr<Warehouse>> whole = ReadAgain({[](const std::string&) { return false; }});
    if (!whole) throw Fatal(whole.error().message);
    whole_ = *std::move(whole);
  });
  return *whole_;
}

const LocationIndex& Warehouse::IndexAround(const Strings& identities) const {
  const auto is_covered = [&](const std::string& identity) {
    return std::ranges::any_of(covered_, [&](const std::string& top) { return IsWithin(identity, top); });
  };
  return std::ranges::all_of(identities, is_covered) ? *index_ : index();
}

std::vector<Overlap> Warehouse::OverlapsOf(const TableOutline& outline) const {
  if (IsWhole()) return index_->OverlapsOf(outline);
  Strings identities = outline.outside_partitions;
  identities.append_range(Strings{outline.table.location, outline.table.spark_path});
  std::erase(identities, "");
  for (std::string& place : identities) place = resolver_.Identity(place);
  return IndexAround(identities).OverlapsOf(outline);
}

Result<std::vector<TableEvent>> Warehouse::StampsWithin(std::int64_t from, std::int64_t until) const {
  std::unique_ptr<CatalogReader> altered;
  if (!IsWhole()) {
    HM_ASSIGN(altered, OpenCatalog(source_, access_,
                                   {.wants = [](const std::string&) { return false; },
                                    .focus = Focus{.altered = {{from, until}}}}));
  }
  HM_ASSIGN(CatalogHistory history, (altered ? altered : catalog_)->History({}));
  return std::move(history.stamps);
}

Result<std::unique_ptr<Warehouse>> Warehouse::Open(const MetastoreSource& source, const Access& access,
                                                   Resolver resolver, const CopyScope& scope) {
  HM_ASSIGN(std::unique_ptr<CatalogReader> catalog, OpenCatalog(source, access, scope));
  Result<std::vector<Database>> databases = catalog->Databases();
  Result<std::vector<TableOutline>> outlines = catalog->Outlines();
  if (!databases || !outlines) {
    return Within("cannot read the metastore " + source.Described(), databases ? outlines.error() : databases.error());
  }
  if (databases->empty()) {
    return Invalid("the metastore {} has no rows in DBS{}", source.Described(),
                   source.IsLive() ? "" : "; was it dumped with --no-data?");
  }
  resolver.SetWarehouse(WarehouseRoot(*databases));
  std::unique_ptr<Warehouse> warehouse(
      new Warehouse(std::move(catalog), std::move(resolver), *std::move(databases), *std::move(outlines)));
  warehouse->source_ = source;
  warehouse->access_ = access;
  if (scope.focus) warehouse->focus_ = scope.focus->tables;
  return warehouse;
}

bool Warehouse::ReachesRemoteStore() const {
  return std::ranges::any_of(outlines_, [&](const TableOutline& outline) {
    const Result<Address> address = resolver_.Resolve(outline.table.location);
    return address && address->store->IsRemote();
  });
}

Strings Warehouse::TableNames() const {
  Strings names;
  for (const TableOutline& outline : outlines()) names.push_back(outline.table.FullName());
  return names;
}

Result<std::vector<const TableOutline*>> Warehouse::Select(const Strings& patterns) const {
  const auto is_in_focus = [&](const std::string& pattern) {
    return Contains(focus_, pattern) && by_name_.contains(pattern);
  };
  if (!IsWhole() && (patterns.empty() || !std::ranges::all_of(patterns, is_in_focus))) return Whole().Select(patterns);
  Strings names;
  for (const TableOutline& outline : outlines_) names.push_back(outline.table.FullName());
  const auto is_backup = [&](std::size_t i) { return outlines_[i].table.parameters.contains(kBackupOf); };
  std::vector<bool> chosen;
  while (chosen.size() < names.size()) chosen.push_back(patterns.empty() && !is_backup(chosen.size()));
  Strings database_names;
  for (const Database& database : databases_) database_names.push_back(database.name);
  for (const std::string& pattern : patterns) {
    bool matched = !pattern.contains('.') && std::ranges::any_of(database_names, [&](const std::string& name) {
      return GlobMatches(WithoutBackQuotes(pattern), name);
    });
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (!PatternCovers(pattern, names[i])) continue;
      matched = true;
      chosen[i] = chosen[i] || !is_backup(i) || EqualsIgnoringCase(WithoutBackQuotes(pattern), names[i]);
    }
    if (matched) continue;
    const bool is_bare_table =
        std::ranges::any_of(names, [&](const std::string& name) { return name.ends_with("." + pattern); });
    if (is_bare_table) return std::unexpected(Find(pattern).error());
    return Invalid(
        "{}", pattern.contains('.') ? NoSuch("table", pattern, names) : NoSuch("database", pattern, database_names));
  }
  std::vector<const TableOutline*> selected;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (chosen[i]) selected.push_back(&outlines_[i]);
  }
  return selected;
}

Result<const TableOutline*> Warehouse::Find(std::string_view full_name) const {
  const std::string wanted = WithoutBackQuotes(full_name);
  if (const auto found = by_name_.find(wanted); found != by_name_.end()) return found->second;
  Strings namesakes;
  for (const TableOutline& outline : outlines()) {
    const std::string name = outline.table.FullName();
    if (EqualsIgnoringCase(name, wanted) || name == full_name) return &outline;
    if (EqualsIgnoringCase(outline.table.name, wanted)) namesakes.push_back(name);
  }
  return Invalid("{}", NoSuch("table", full_name, namesakes.empty() ? TableNames() : namesakes));
}

}  // namespace hivemend
