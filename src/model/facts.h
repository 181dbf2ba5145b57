#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/bucket_files.h"
#include "model/column_history.h"
#include "model/file_facts.h"
#include "model/finding.h"
#include "model/format_fault.h"
#include "model/projected_key.h"
#include "model/table.h"
#include "model/table_kind.h"
#include "types/value.h"

namespace hivemend {

enum class Depth : std::uint8_t { kMetastore, kListing, kFooters, kData };

inline constexpr std::array<std::string_view, 4> kDepthNames{"metastore", "listing", "footers", "data"};

std::optional<Depth> DepthNamed(std::string_view name);

/// kUnknown covers both "not looked at" and "the listing failed": neither proves anything.
enum class Presence : std::uint8_t { kUnknown, kPresent, kAbsent };

/// The data files at and below one location.
struct DirectoryFacts {
  Presence presence = Presence::kUnknown;
  bool rows_exact = false;
  std::uint32_t files = 0;
  std::uint64_t bytes = 0;
  std::uint64_t rows = 0;
  std::int64_t newest = 0;
  std::uint64_t listing = 0;  ///< Changes with any file's name, size or time. Plans store it.
};

/// Positions in TableFacts::partitions, ascending.
using PartitionSet = std::vector<std::uint32_t>;

/// One partition, or the whole of an unpartitioned table. Kept small: a table can have a million.
struct PartitionFacts {
  std::string name;
  std::string odd_location;  ///< Empty when it lies where its name says, below the table.
  const StorageDescriptor* storage = nullptr;
  BasicStatistics statistics;
  DirectoryFacts directory;
  BucketFiles buckets;
};

struct FileReference {
  std::uint32_t partition = 0;
  std::string location;
};

/// Rows from sampled files whose columns look alike.
struct ValueGroup {
  static constexpr std::size_t kMaxPerLayout = 32;  ///< Files that look like none of so many belong to no group.

  std::vector<Values> rows;
  PartitionSet partitions;
  std::size_t files = 0;
  std::string example;
  Strings locations;  ///< Of all those files, but only for a repair.
  Values header;      ///< The first line of the example, if that is left out of `rows` as a header.
};

/// Values of one stored column that an engine misreads, from a search of every file: of its rows, or its footer's
/// bounds.
struct MisreadValues {
  static constexpr std::size_t kMaxRows = 20;

  std::string engine;
  std::vector<Values> rows;   ///< NULL in the other columns.
  std::uint64_t misread = 0;  ///< Rows.
  std::uint64_t read = 0;     ///< The rows of the files that have any. 0 for bounds.
  PartitionSet partitions;
  std::string example;
};

/// Whose values a file's columns hold, where that is known and need not be inferred.
struct KnownColumns {
  Fields truth;    ///< The file's columns; positional ones under the names that they belong to.
  Strings owners;  ///< For each, what its column is called now.
};

/// All files of a table that are declared alike and are alike: the unit that is bound and judged.
struct Layout {
  const StorageDescriptor* storage = nullptr;
  FileFormat format;
  FileTraits traits;
  FileCounts counts;
  std::vector<bool> all_null;
  std::string problem;
  PartitionSet partitions;
  std::uint64_t files = 0;
  std::uint64_t bytes = 0;
  std::vector<FileReference> examples;  ///< Never empty; spread evenly over the partitions.
  std::vector<ValueGroup> samples;      ///< Taken only where metadata leaves the answer open.
  std::optional<KnownColumns> known;    ///< Only in a preview, which follows each rename.
  std::int64_t oldest = INT64_MAX;      ///< Of the files' times.
  std::int64_t newest = 0;
  std::vector<FileReference> every_file;  ///< Only while the scan needs them.
  std::vector<MisreadValues> misread_values;
  std::optional<WrittenUnder> written_under;  ///< Where the table has had other columns.

  bool HasRows() const { return traits.schema && (counts.rows > 0 || !counts.rows_exact); }
};

/// Another table that reaches the same files.
struct Overlap {
  enum class Relation : std::uint8_t { kSame, kInsideOther, kContainsOther };
  std::string other;
  std::string location;
  Relation relation = Relation::kSame;
  bool drop_destroys_other = false;
  bool other_drop_destroys = false;
  bool by_stray_path = false;  ///< This table reaches it only through a `path` that it inherited.
};

/// A serde `path` that does not resolve to LOCATION.
struct SplitPath {
  DirectoryFacts directory;
  PartitionSet partitions_within;
  Strings owners;  ///< Other tables that use that directory.
};

struct StrayDirectory {
  std::string name;  ///< Below the table's location.
  DirectoryFacts directory;
  bool partition_shaped = false;
  std::string switched_to;  ///< Where a switch took its partition. `directory` is then what came afterwards.
};

/// Locations on a file system that the metastore's databases do not use and that could not be reached.
struct ForeignHost {
  std::string file_system;  ///< Empty for locations with no scheme.
  std::string example;
  std::string found_at;  ///< The same path on the warehouse's own file system, if it exists there.
  PartitionSet partitions;
};

/// Data that the shape of a table's projection leads to, and its values do not.
struct UnprojectedDirectory {
  std::string location;
  DirectoryFacts directory;
  FoundBy found_by;
  ProjectedKey::Miss miss;
};

struct ProjectionFacts {
  bool is_listed = false;  ///< Wholly.
  std::string shape;
  std::vector<UnprojectedDirectory> unprojected;
  std::string other_shape;  ///< Something below the template's root that has another.
};

/// Objects in a storage class such as Glacier.
struct ArchivedFiles {
  PartitionSet partitions;
  std::uint64_t files = 0;
  std::uint64_t unreadable = 0;  ///< The others are restored, or were not opened.
  std::string example;
};

/// All that the scan learnt of one table. Rules see nothing else.
struct TableFacts {
  Table table;
  TableKind kind = TableKind::kPlain;
  Depth depth = Depth::kFooters;
  std::vector<std::shared_ptr<const StorageDescriptor>> storages;  ///< Owns what partitions and layouts point to.
  std::vector<PartitionFacts> partitions;
  std::vector<Layout> layouts;
  Presence root = Presence::kUnknown;
  std::optional<SplitPath> split_path;
  std::vector<Overlap> overlaps;
  std::vector<PartitionSet> partitions_sharing_files;
  std::vector<StrayDirectory> strays;
  ProjectionFacts projection;
  ArchivedFiles archived;
  std::vector<FileReference> repeated_outputs;  ///< Files that are the same as another attempt's of their task.
  std::vector<ForeignHost> foreign_hosts;
  std::map<TableKind, PartitionSet> format_marks;  ///< Where directories of a table format were seen.
  Presence metadata_pointer = Presence::kUnknown;  ///< Of Iceberg's `metadata_location`, or Delta's log.
  FormatFaults format_faults;
  std::uint64_t format_files = 0;  ///< Those that a table format records.
  std::string avro_schema;         ///< From `avro.schema.literal` or `.url`.
  std::vector<ColumnStatistics> column_statistics;
  Strings link_targets;  ///< Resolved directories that symbolic links in the table lead to.
  std::vector<NotChecked> not_checked;
  std::uint64_t files_read = 0;
  std::size_t partitions_left_out = 0;           ///< By a preview of a statement that cannot touch them.
  std::shared_ptr<const ColumnHistory> history;  ///< Null unless its columns are known to have changed.

  /// Where the table's own files are: LOCATION, unless that is Spark's placeholder.
  const std::string& DataLocation() const { return HasPlaceholderLocation(table) ? table.spark_path : table.location; }
  std::string LocationOf(std::uint32_t partition) const;
  /// Sums over all partitions.
  DirectoryFacts Totals() const;
};

struct Orphan {
  std::string location;
  DirectoryFacts directory;
  bool staging = false;  ///< Named as engines name their scratch directories.
  TableKind marked_as = TableKind::kPlain;
};

/// What belongs to no one table.
struct WarehouseFacts {
  std::vector<Database> databases;
  std::vector<Orphan> orphans;
  std::map<std::string, std::uint64_t> unused_rows;  ///< By metastore table.
  std::int64_t now = 0;
  std::optional<std::int64_t> metastore_copied_at;  ///< For a dump or a snapshot.
};

void AddTo(PartitionSet& set, const PartitionSet& more);
/// Adds a partition that is not before the set's last.
void Append(PartitionSet& set, std::uint32_t partition);

}  // namespace hivemend
