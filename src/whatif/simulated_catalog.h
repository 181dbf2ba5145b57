#pragma once

#include <deque>

#include "sql/statement.h"
#include "whatif/directories.h"
#include "whatif/moved_tables.h"
#include "whatif/warehouse_view.h"

namespace hivemend {

/// A table in the copy of the metastore.
struct SimulatedTable {
  Table table;
  std::vector<Partition> partitions;  ///< By name.
  std::string avro_schema;
  /// Whose values each group's columns hold, through every rename since.
  std::map<std::shared_ptr<const FileGroup>, KnownColumns> known;
  std::shared_ptr<const FileGroup> last_written;
  std::shared_ptr<const StorageDescriptor> last_storage;  ///< That those were written with.
  std::optional<Table> stored;                            ///< As the real metastore has it, if it does.
  std::set<std::string> added_partitions;
  bool has_partitions_read = false;
  bool has_files_read = false;
  bool types_guessed = false;  ///< It was made from a query whose types are not all known.
  bool files_assumed = false;  ///< Some were not seen, and are taken to be as the metastore declares them.
  bool dropped = false;
  // The rest is known only of a table that the scripts made.
  std::vector<Constraint> constraints;
  Strings skewed_columns;
  Strings archived;  ///< Partitions' names, or their first parts.
  Strings index_tables;

  /// Its partitions or, with none declared, the table as one.
  std::vector<Partition> Places() const;
  Partition* FindPartition(const std::string& name);
  void AddPartition(Partition partition);
};

/// The copy of the metastore and its files that statements change. It reads a table when one is first named.
class SimulatedCatalog {
 public:
  explicit SimulatedCatalog(const WarehouseView& warehouse_view);

  /// Without partitions. Null when there is none, or it cannot be read.
  const Table* Lookup(const std::string& full_name);
  /// With partitions. Fails as kAbsent, with the nearest name, when there is none. Tables never move in memory.
  Result<SimulatedTable*> Open(const std::string& full_name);
  bool Exists(const std::string& full_name);
  Strings TablesOf(const std::string& database);

  SimulatedTable& Create(Table table);
  void Rename(SimulatedTable& subject, const std::string& database, const std::string& name);
  void Drop(SimulatedTable& subject);
  /// Says that a table's places may no longer be the real metastore's.
  void NoteMoved(SimulatedTable& subject);

  /// Must come before the first change to a table's columns, formats or places, since those tell what its files are.
  void ReadFiles(SimulatedTable& subject);
  /// The same with files that have been read already.
  void TakeFiles(SimulatedTable& subject, const TableFiles& files);
  /// Notes what really lies at a location, as this table reads it.
  void Settle(SimulatedTable& subject, const std::string& location, const Directory& directory);
  /// What lies at a location, read as this table would read it if it is not yet known.
  const Directory& DirectoryAt(const Table& table, const Partition& place);
  /// Whether a directory is provably not there. It reads no file.
  bool IsAbsent(const std::string& location) const;
  /// The other tables that have files at, above or below the table's places.
  std::vector<Overlap> OverlapsOf(const Table& table, const std::vector<Partition>& partitions) const;

  std::string Identity(std::string_view location) const { return warehouse_view_.Identity(location); }
  /// As the metastore stores it: on the warehouse's file system, if it names none.
  std::string Qualified(const std::string& location) const;
  std::string DefaultLocation(const std::string& database, const std::string& name) const;

  const std::string metastore_version;
  std::map<std::string, std::string> databases;  ///< Each one's location.
  std::string warehouse;
  std::map<std::string, std::string> other_names;  ///< Names that stand for another table, or for none.
  Directories directories;
  std::vector<NotChecked> not_checked;
  Strings unread_locations;

 private:
  Result<SimulatedTable*> Find(const std::string& name);
  Directory Assumed(const Table& table, const Partition& place,
                    std::map<const StorageDescriptor*, Directory>& made) const;

  const WarehouseView& warehouse_view_;
  std::deque<SimulatedTable> tables_;
  std::map<std::string, SimulatedTable*> by_name_;  ///< Null for a name that has been vacated.
  MovedTables moved_;
  std::set<std::string> outdated_;
};

}  // namespace hivemend
