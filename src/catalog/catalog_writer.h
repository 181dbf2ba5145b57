#pragma once

#include <memory>
#include <span>

#include "catalog/metastore_source.h"
#include "model/state.h"

namespace hivemend {

/// What Hive gives a view, which has no files.
inline constexpr const char* kViewInputFormat = "org.apache.hadoop.mapred.TextInputFormat";
inline constexpr const char* kViewOutputFormat = "org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat";

/// How much of an item is read, beyond its columns, place, format and parameters.
struct Extent {
  Strings statistics;              ///< The columns whose statistics are wanted.
  bool whole = false;              ///< All that is needed to make it again: every statistic, its grants and its record.
  bool spares_parameters = false;  ///< A database need not read those of partitions.
  bool with_output_format = false;
  bool with_skewed = false;  ///< The locations of skewed values.
};

/// Reads tables and partitions as they are now, one request at a time and with no copy in between.
class StateReader {
 public:
  virtual ~StateReader() = default;

  /// A state for each item: a partition's name, or alone the empty name of the table itself.
  virtual Result<std::vector<State>> Read(const std::string& table, const Strings& items, const Extent& extent) = 0;
  virtual Result<Strings> PartitionNames(const std::string& table) = 0;

  /// Its locations, and those resources of its functions that can be changed.
  virtual Result<State> ReadDatabase(const std::string& name) = 0;

  Result<State> ReadTable(const std::string& table);
};

/// Only `apply`, `undo`, `purge` and a rehearsal hold one. It never asks for data to be deleted or moved.
class CatalogWriter : public StateReader {
 public:
  struct Options {
    bool lifts_type_check = false;
    std::string like;  ///< For a new table: the one of its database whose owner, keys, format and buckets it gets.
  };

  /// Read, for items that the next Write changes. A database keeps them locked until then, and first waits for any
  /// write whose answer was lost.
  virtual Result<std::vector<State>> ReadToWrite(const std::string& table, const Strings& items,
                                                 const Extent& extent) = 0;
  /// Must follow each ReadToWrite, if only with nothing to do. After kUnreadable it is not known how much was written.
  virtual Status Write(std::span<const Transition> transitions, const Options& options) = 0;
  /// Sets the fields that differ. It needs no ReadToWrite.
  virtual Status WriteDatabase(const std::string& name, const Transition& change) = 0;
  /// Whether a write is all or nothing, and can neither cross another nor land after a later ReadToWrite.
  virtual bool IsTransactional() const = 0;

  /// Batches of a multiple of so many items waste no call.
  virtual std::size_t ItemsToACall() const { return 1; }
};

/// Drops those of the partitions that exist, or with the empty name the table. No file goes, and nothing is journalled.
Status DropItems(CatalogWriter& catalog, const std::string& table, const Strings& items);

/// These take a server or a snapshot. The first works with read-only credentials.
Result<std::unique_ptr<StateReader>> OpenStateReader(const MetastoreSource& source, const Access& access);
Result<std::unique_ptr<CatalogWriter>> OpenCatalogWriter(const MetastoreSource& source, const Access& access);

}  // namespace hivemend
