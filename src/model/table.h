#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/result.h"
#include "types/type.h"

namespace hivemend {

using Parameters = std::map<std::string, std::string, std::less<>>;

/// The value of a parameter, or empty.
std::string_view Lookup(const Parameters& parameters, std::string_view key);
bool IsTrue(const Parameters& parameters, std::string_view key);

/// A column as the metastore records it.
struct ColumnRecord {
  std::string name;
  std::string type;
  std::string comment;
  std::int64_t index = 0;  ///< INTEGER_IDX
};

/// A column list, shared by all tables and partitions that have the same one.
struct ColumnList {
  std::vector<ColumnRecord> records;
  Fields fields;                   ///< The records, parsed. A type that does not parse is Kind::kOther.
  std::string problem;             ///< Why the first such type does not parse.
  bool has_derived_types = false;  ///< Hive 2 stores a placeholder for each string of an OpenCSV table that it alters.

  static std::shared_ptr<const ColumnList> From(std::vector<ColumnRecord> records);
};

/// How an engine finds the partitions of a projected table.
enum class PartitionSource : std::uint8_t { kMetastore, kAthenasProjection, kTrinosProjection };

/// By which of those a partition is found.
struct FoundBy {
  bool metastore = true;
  bool athena = true;
  bool trino = true;

  bool Has(PartitionSource source) const {
    return source == PartitionSource::kMetastore           ? metastore
           : source == PartitionSource::kAthenasProjection ? athena
                                                           : trino;
  }
  auto operator<=>(const FoundBy&) const = default;
};

/// How the files of a table or partition are to be read: a storage descriptor without its location, so that a
/// million partitions can share a few.
struct StorageDescriptor {
  std::shared_ptr<const ColumnList> columns = ColumnList::From({});
  std::string input_format;
  std::string serde;
  Parameters serde_parameters;  ///< Without `path`.
  std::int64_t buckets = -1;
  Strings bucket_columns;
  bool is_sorted = false;  ///< Within each bucket.
  bool stored_as_subdirectories = false;
  Parameters partition_properties;  ///< Those of a partition's own parameters that steer a reader.
  FoundBy found_by;
};

/// The counts that the metastore keeps of a table or partition; -1 where it has none.
struct BasicStatistics {
  static constexpr std::string_view kRowsKey = "numRows";
  static constexpr std::string_view kFilesKey = "numFiles";
  static constexpr std::string_view kBytesKey = "totalSize";
  static constexpr std::string_view kAccuracyKey = "COLUMN_STATS_ACCURATE";
  static constexpr std::array kKeys{kRowsKey, kFilesKey, kBytesKey, kAccuracyKey};

  std::int64_t rows = -1;
  std::int64_t files = -1;
  std::int64_t bytes = -1;
  bool marked_accurate = false;

  /// Takes in one table or partition parameter, if it is a statistic.
  void Read(std::string_view key, std::string_view value);
};

/// What ANALYZE stored about one column.
struct ColumnStatistics {
  std::string partition;  ///< Empty for the table's own.
  std::string column;
  std::string type;
  std::optional<double> low;
  std::optional<double> high;
  std::optional<double> average_length;
  std::optional<double> longest;
};

struct Database {
  std::string name;
  Strings locations;  ///< From Hive 4 there can be a managed one too.
  std::string comment;
  Strings resources;  ///< The jars and files of its functions. Read only along with all other references.
};

struct Table {
  std::int64_t id = 0;
  std::string database;
  std::string name;
  std::string type;  ///< MANAGED_TABLE, VIRTUAL_VIEW and so on.
  std::string owner;
  std::string location;
  std::string spark_path;  ///< The serde parameter `path`.
  std::shared_ptr<const StorageDescriptor> storage = std::make_shared<StorageDescriptor>();
  std::shared_ptr<const ColumnList> partition_keys = ColumnList::From({});
  Parameters parameters;
  std::string view_text;
  std::string problem;  ///< A row that the table needs and the metastore lacks.
  std::int64_t created = 0;
  bool is_in_glue = false;
  bool may_hide_columns = false;  ///< Lake Formation shows each user only those that it grants.

  std::string FullName() const { return database + "." + name; }
  const Fields& columns() const { return storage->columns->fields; }
  const Fields& keys() const { return partition_keys->fields; }
  bool IsPartitioned() const { return !keys().empty(); }
  /// Whether DROP TABLE deletes its directories.
  bool DropDeletesData() const;
};

struct Partition {
  std::string name;  ///< Escaped, as in "dt=2024-05-20/city=A%2FB".
  std::string location;
  std::shared_ptr<const StorageDescriptor> storage;  ///< Null when `problem` says which row is missing.
  BasicStatistics statistics;
  std::string problem;
  std::int64_t created = 0;
};

/// What a copy of a Glue catalog has for its version. Its clients are those of Hive 3.
inline constexpr std::string_view kGlueVersion = "3.1.0-glue";
inline bool IsGlueVersion(std::string_view version) { return version == kGlueVersion; }

/// The database and the name within "db.table".
std::pair<std::string, std::string> SplitTableName(const std::string& full_name);

/// Whether a pattern such as "db", "db.table" or "db.order_*" covers a table.
bool PatternCovers(const std::string& pattern, const std::string& full_name);

/// An unpartitioned table, as the one unnamed partition that it behaves like.
Partition WholeTable(const Table& table);

}  // namespace hivemend
