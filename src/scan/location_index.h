#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "catalog/catalog_reader.h"
#include "model/facts.h"
#include "storage/resolver.h"

namespace hivemend {

/// Every place that the metastore points to, by resolved identity. A partition below its table's location needs no
/// entry of its own, so the index grows with tables and not with partitions.
class LocationIndex {
 public:
  /// `outlines` and `resolver` must outlive the index.
  LocationIndex(const std::vector<TableOutline>& outlines, const std::vector<Database>& databases,
                const Resolver& resolver);

  /// Keeps a place from being called an orphan, without giving it an owner.
  void Protect(std::string identity);

  /// The other tables whose data lies at, above or below this table's.
  std::vector<Overlap> OverlapsOf(const TableOutline& outline) const;
  /// The tables that hold data at exactly this place.
  Strings OwnersOf(const std::string& identity) const;
  /// Whether something points to this place or to one above it.
  bool Reaches(std::string_view identity) const;
  /// Whether something points to a place strictly below this one.
  bool HasClaimBelow(std::string_view identity) const;
  /// Whether something points to this place, above it or below it, or it is a database's.
  bool Touches(const std::string& identity) const {
    return Reaches(identity) || HasClaimBelow(identity) || roots_.contains(identity);
  }
  /// Whether a table or partition lives exactly here.
  bool HoldsDataAt(const std::string& identity) const { return claims_.contains(identity); }

 private:
  struct Claim {
    const Table* table = nullptr;
    std::string_view location;
    bool deleted_on_drop = false;
    bool stray = false;  ///< A `path` that the table inherited, and that Spark does not take for its own.
  };

  static std::vector<Claim> ClaimsOf(const TableOutline& outline);
  /// Gives its identity.
  std::string ProtectLocation(std::string_view location);

  const Resolver& resolver_;
  std::multimap<std::string, Claim, std::less<>> claims_;
  std::set<std::string, std::less<>> reached_;
  std::set<std::string, std::less<>> roots_;  ///< Databases: what leads to one is no orphan, but what is inside may be.
};

}  // namespace hivemend
