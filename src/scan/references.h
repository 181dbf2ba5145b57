#pragma once

#include <functional>
#include <map>
#include <unordered_map>

#include "scan/indirect_places.h"
#include "scan/path_search.h"
#include "scan/warehouse.h"

namespace hivemend {

/// Something that points to a place.
struct Reference {
  enum class Kind : std::uint8_t {
    kData,       ///< A table's or partition's location, or a place that it leads to.
    kStrayPath,  ///< A `path` that was only inherited.
    kMention,    ///< Any other text that names a place, such as an Avro schema's URL.
    kDatabase,
  };

  Kind kind = Kind::kData;
  std::string table;  ///< Empty if it is no table's, or that of another metastore.
  std::string words;  ///< "the location of shop.orders".
};

/// All that some metastores, and the metadata of table formats, point to. A move or a purge rests on it, so it errs
/// towards too many.
class References {
 public:
  using Test = std::function<bool(const Reference&)>;

  struct Scope {
    Strings other_metastores;  ///< As for -m.
    /// Where garbage is sought. With any, every directory that may hold a table format must be listed.
    Strings garbage_roots;
  };
  /// What files lead to, by table or directory, so that reading a metastore again reads only what is new in it.
  using FileMemo = std::map<std::string, IndirectPlaces>;

  /// `own` must have been opened for references. It fails unless every metastore was read whole, with the metadata of
  /// every table format.
  static Result<References> Read(const Warehouse& own, const Scope& scope, FileMemo& memo);

  /// For a trial whose plan is never applied.
  static References None(const Resolver& resolver) { return References(resolver); }

  /// The first that passes, at the place or below it.
  const Reference* Within(const std::string& identity, const Test& passes = nullptr) const;

  /// The same strictly above it.
  const Reference* Above(const std::string& identity, const Test& passes) const;

  /// The first that passes and that may reach the place in a way that identities do not show: a text that holds its
  /// path, or a location that is another name of it. `passes_above` is for those of the directories above it.
  const Reference* Naming(const std::string& location, const Test& passes, const Test& passes_above) const;

  /// What keeps a directory from being garbage; null if nothing does. A job's hidden scratch directory is no part of
  /// the table that it lies in.
  const Reference* Keeping(const std::string& location) const;

  /// Each location of a table or partition, with its reference.
  const std::vector<std::pair<std::string, Reference>>& locations() const { return locations_; }
  /// When the oldest copy among the metastores was made, and its name. Nothing if all are live.
  const std::optional<std::pair<std::int64_t, std::string>>& oldest_copy() const { return oldest_copy_; }
  /// The location of each database, by identity.
  const Parameters& roots() const { return roots_; }

  /// The metastores whose back end hides tables without an error.
  const Strings& may_hide_tables() const { return may_hide_tables_; }
  /// Refuses where Lake Formation is seen to be in use.
  Status CheckCanShowGarbage() const;

 private:
  friend class ReferenceReader;

  explicit References(Resolver resolver) : resolver_(std::move(resolver)) {}

  const Reference* InText(const PathSearch::Wanted& wanted, const Test& passes) const;
  const Reference* ByOtherName(const std::string& location, bool takes_below, const Test& passes) const;
  bool MayBeOne(const std::string& location, const std::string& other) const;

  Resolver resolver_;
  PathSearch texts_;
  std::vector<Reference> of_texts_;  ///< By their numbers.
  std::vector<std::pair<std::string, Reference>> locations_;
  std::unordered_multimap<std::string, std::size_t> locations_by_name_;  ///< By each component of the path.
  std::set<std::string, std::less<>> root_paths_;                        ///< Of databases, on whatever host.
  std::optional<std::pair<std::int64_t, std::string>> oldest_copy_;

  std::multimap<std::string, Reference, std::less<>> by_identity_;
  Parameters roots_;
  Strings may_hide_tables_;
  Strings governed_;
};

}  // namespace hivemend
