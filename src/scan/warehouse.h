#pragma once

#include <memory>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "catalog/catalog_reader.h"
#include "catalog/copy/copy_scope.h"
#include "catalog/metastore_source.h"
#include "scan/location_index.h"
#include "storage/resolver.h"

namespace hivemend {

/// A metastore and the way to its files, after the first pass over every table's name and locations.
/// With a focus that pass covers only a neighbourhood, and the first question that reaches beyond it reads the rest.
class Warehouse {
 public:
  static Result<std::unique_ptr<Warehouse>> Open(const MetastoreSource& source, const Access& access, Resolver resolver,
                                                 const CopyScope& scope = {});
  /// The same metastore as it is now, with the same stores.
  Result<std::unique_ptr<Warehouse>> ReadAgain(const CopyScope& scope) const {
    return Open(source_, access_, resolver_, scope);
  }
  bool ReachesRemoteStore() const;
  bool IsLive() const { return source_.IsLive(); }

  /// The tables that patterns such as "db", "db.table" or "db.order_*" name; all of them for no pattern.
  /// A pattern that matches nothing is refused, with the nearest name. A rewrite's backup, which keeps its faults, is
  /// chosen only by its full name.
  Result<std::vector<const TableOutline*>> Select(const Strings& patterns) const;
  Result<const TableOutline*> Find(std::string_view full_name) const;
  /// By its exact name; null if there is none.
  const TableOutline* Named(const std::string& full_name) const;

  Strings TableNames() const;
  /// See LocationIndex.
  std::vector<Overlap> OverlapsOf(const TableOutline& outline) const;
  Strings OwnersOf(const std::string& identity) const { return IndexAround({identity}).OwnersOf(identity); }
  bool HoldsDataAt(const std::string& identity) const { return IndexAround({identity}).HoldsDataAt(identity); }
  /// The stamps of tables, among them all whose last ALTER in Hive was within these times.
  Result<std::vector<TableEvent>> StampsWithin(std::int64_t from, std::int64_t until) const;

  const MetastoreSource& source() const { return source_; }
  const Access& access() const { return access_; }
  CatalogReader& catalog() const { return *catalog_; }
  const Resolver& resolver() const { return resolver_; }
  const std::vector<Database>& databases() const { return databases_; }
  const std::vector<TableOutline>& outlines() const { return Whole().outlines_; }
  LocationIndex& index() const { return *Whole().index_; }

 private:
  Warehouse(std::unique_ptr<CatalogReader> catalog, Resolver resolver, std::vector<Database> databases,
            std::vector<TableOutline> outlines);

  bool IsWhole() const { return !catalog_->Info().neighbourhood; }
  /// It throws Fatal if the metastore can no longer be read.
  const Warehouse& Whole() const;
  const LocationIndex& IndexAround(const Strings& identities) const;

  MetastoreSource source_;
  Access access_;
  std::unique_ptr<CatalogReader> catalog_;
  Resolver resolver_;
  std::vector<Database> databases_;
  std::vector<TableOutline> outlines_;
  std::unique_ptr<LocationIndex> index_;
  std::unordered_map<std::string, const TableOutline*> by_name_;
  Strings focus_;    ///< The names that were looked for.
  Strings covered_;  ///< By identity, the places around which the neighbourhood has every table.
  mutable std::once_flag has_whole_;
  mutable std::unique_ptr<Warehouse> whole_;
};

}  // namespace hivemend
