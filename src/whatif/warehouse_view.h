#pragma once

#include <set>

#include "base/result.h"
#include "whatif/table_files.h"

namespace hivemend {

/// The real warehouse, as it stands before any statement. It is only read.
class WarehouseView {
 public:
  /// A table's name and the places that it claims.
  struct Claims {
    const Table& table;
    const Strings& outside_partitions;
  };

  virtual ~WarehouseView() = default;

  /// Such as "2.3.0".
  virtual std::string MetastoreVersion() const = 0;
  virtual std::vector<Database> Databases() const = 0;
  virtual Strings TableNames() const = 0;
  /// Fails as kAbsent when there is no such table.
  virtual Result<Table> ReadTable(const std::string& full_name) const = 0;
  virtual Result<std::vector<Partition>> ReadPartitions(const Table& table) const = 0;

  /// What could not be read is left out, or of unknown presence.
  virtual TableFiles ReadFiles(const Table& table) const = 0;
  /// The files at the location of a table that has no partitions, and need not exist. Nothing if files are not read.
  virtual std::optional<TableFiles> ReadDirectory(const Table& table) const = 0;

  /// Whether a directory is provably not there.
  virtual bool IsAbsent(const std::string& location) const = 0;
  /// What to compare locations by.
  virtual std::string Identity(std::string_view location) const = 0;
  /// With the tables as they now are in `changed`, and those named in `outdated` left out of the metastore's.
  virtual std::vector<Overlap> OverlapsOf(const Claims& subject, const std::vector<Claims>& changed,
                                          const std::set<std::string>& outdated) const = 0;
};

}  // namespace hivemend
