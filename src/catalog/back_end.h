#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "catalog/catalog_writer.h"
#include "catalog/copy/copy_scope.h"
#include "catalog/event_log.h"
#include "catalog/write_limits.h"
#include "host/sqlite.h"

namespace hivemend {

/// What a way to the metastore can do, and what it does unasked.
struct CatalogCapabilities {
  bool is_live = true;
  bool fires_events = false;               ///< Caches and replicas hear of a write.
  bool opens_by_name = false;              ///< Its name in a journal is enough to reach it again, with no account.
  bool may_garble_text = false;            ///< It cannot tell whether a column is latin1.
  bool may_move_directories = false;       ///< When a managed table is renamed.
  bool makes_directories = false;          ///< For each partition that is added.
  bool copies_grants = false;              ///< From a table to its new partitions.
  bool renames_strand_statistics = false;  ///< Those of partitions stay under the table's old name.
  bool renames_tables = true;
  bool keeps_table_versions =
      false;  ///< Its events go back to a table's first columns, so it can be its own `--since`.
};

enum class CatalogWrite : std::uint8_t { kAlter, kAddOrDropPartitions, kCreateTable };

/// A metastore in SQLite, as it was at one moment.
struct MetastoreCopy {
  SqliteDatabase database;
  std::int64_t copied_at = 0;
  std::optional<Neighbourhood> neighbourhood;  ///< If there is one, only its tables are to be read.
};

/// One way to reach a metastore. The functions are references, so that a back end cannot leave one out.
struct BackEnd {
  std::string_view name;  ///< As plans and journals store it.
  std::vector<std::string_view> schemes;
  CatalogCapabilities capabilities;
  /// The setting whose value is its URL, if the site's files have one.
  Result<std::optional<Setting>> (&find_in_site)(const Settings& site);
  /// The URL has no `source` if the user typed it.
  Result<MetastoreSource> (&locate)(const Setting& url, const Access& access);
  Result<MetastoreCopy> (&copy)(const MetastoreSource& source, const Access& access, const CopyScope& scope);
  /// Unless it `writes`, read-only credentials must do.
  Result<std::unique_ptr<CatalogWriter>> (&open_writer)(const MetastoreSource& source, const Access& access,
                                                        bool writes);
  Result<WriteLimits> (&read_write_limits)(const MetastoreSource& source, const Access& access);
  /// Null if it has no events to follow.
  Result<std::unique_ptr<EventLog>> (&open_events)(const MetastoreSource& source, const Access& access);
  /// What the account must be allowed, in words.
  Strings (&privileges)(CatalogWrite write);
};

/// The one list, in the order in which the site's files are asked. A unit test may add its fake.
std::vector<const BackEnd*>& BackEnds();

/// That of a plan or a run. Null if only a later release has it.
const BackEnd* BackEndOf(const MetastoreName& metastore);
CatalogCapabilities CapabilitiesOf(const MetastoreName& metastore);

// For a back end that has nothing of its own to say.
Result<std::optional<Setting>> NotInSite(const Settings& site);
Result<WriteLimits> NoWriteLimits(const MetastoreSource& source, const Access& access);
Result<std::unique_ptr<EventLog>> NoEvents(const MetastoreSource& source, const Access& access);

}  // namespace hivemend
