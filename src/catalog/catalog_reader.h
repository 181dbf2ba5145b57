#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/result.h"
#include "catalog/copy/focus.h"
#include "model/finding.h"
#include "model/table.h"
#include "model/timeline.h"

namespace hivemend {

struct CatalogInfo {
  std::string hive_version;               ///< Such as "2.3.0".
  std::optional<std::int64_t> copied_at;  ///< Nothing for a live metastore.
  std::vector<Caveat> caveats;
  Strings unknown_locations;  ///< Why some places that it points to are not known, so that none can be an orphan.
  bool has_saved_files = false;
  Strings omissions;                           ///< Why it may lack rows that name places.
  bool may_hide_tables = false;                ///< Those that this user may not see are left out, with no error.
  std::optional<Neighbourhood> neighbourhood;  ///< If there is one, Outlines, Views and History give only its tables.
  bool is_governed = false;  ///< Lake Formation is seen to be in use, so nothing can be called garbage.
};

inline constexpr std::string_view kDroppedMeanwhile = "it was dropped or renamed during the scan";

/// Column statistics are read for every so many of a table's partitions, which makes 64 at most.
constexpr std::size_t StatisticsStride(std::size_t partitions) { return partitions / 64 + 1; }

/// What the first pass needs of each table: its name, and every place that it points to.
struct TableOutline {
  Table table;                 ///< With no columns, and only the parameters that bear on locations.
  Strings outside_partitions;  ///< Partition locations that are not spelt as below the table's.
  bool has_unknown_location = false;
};

/// Faults in the metastore's own rows that belong to no readable table.
struct CatalogHealth {
  std::map<std::string, std::uint64_t> unused_rows;
  std::vector<NotChecked> dangling;
  Strings dangling_locations;  ///< Where such rows point.
};

/// Read access to a metastore. Safe to share between threads.
class CatalogReader {
 public:
  using PartitionVisitor = std::function<void(std::vector<Partition>)>;

  /// Given a table's id or 0, a parameter's name or none for a partition's location, and the text.
  using MentionVisitor = std::function<void(std::int64_t, std::string_view, std::string_view)>;

  virtual ~CatalogReader() = default;

  virtual const CatalogInfo& Info() const = 0;
  virtual Result<std::vector<Database>> Databases() = 0;
  /// Every table, by name.
  virtual Result<std::vector<TableOutline>> Outlines() = 0;
  virtual Result<Table> ReadTable(const TableOutline& outline) = 0;
  /// Hands over the partitions by name, in batches. Those stored alike share one StorageDescriptor: the table's, if it
  /// is alike.
  virtual Status ReadPartitions(const Table& table, const PartitionVisitor& visit) = 0;
  virtual Result<Strings> PartitionNames(const Table& table) = 0;
  virtual Result<std::size_t> CountPartitions(const Table& table) = 0;
  /// The table's own statistics, and those of the partitions named.
  virtual Result<std::vector<ColumnStatistics>> ReadColumnStatistics(const Table& table, const Strings& partitions) = 0;
  virtual Result<CatalogHealth> Health() = 0;
  /// Every text, beyond the outlines, that may name a place.
  virtual Status ReadMentions(const MentionVisitor& visit) = 0;

  /// Each view's name and text, and nothing else of it.
  virtual Result<std::vector<Table>> Views() = 0;
  /// When every table was made and last altered, and the latest events. A server's events come only if asked for.
  /// The ALTER TABLE events of the tables `in_detail` say what they changed.
  virtual Result<CatalogHistory> History(const Strings& in_detail) = 0;
  virtual Result<std::vector<PartitionDrop>> PartitionDrops(const Table& table) = 0;
  /// Whether a column of the metastore's own tables is seen to hold a character that latin1 lacks.
  virtual Result<bool> HoldsWideText(std::string_view table, std::string_view column) = 0;
  /// Writes all that it has read into a new SQLite file, which opens as a snapshot does.
  virtual Status SaveCopy(const std::string& path) = 0;
  /// What a snapshot keeps of a table's files; empty when it keeps nothing.
  virtual Result<std::string> SavedFiles(const Table& table) = 0;
};

}  // namespace hivemend
