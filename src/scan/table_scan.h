#pragma once

#include <atomic>
#include <functional>

#include "base/workers.h"
#include "engines/profile.h"
#include "model/facts.h"
#include "model/partition_filter.h"
#include "scan/shard.h"
#include "scan/warehouse.h"

namespace hivemend {

/// What is known of the columns that tables had before. Safe to share between threads.
class HistorySource {
 public:
  virtual ~HistorySource() = default;

  /// Null if the table is not known to have had other columns.
  virtual std::shared_ptr<const ColumnHistory> HistoryOf(const Table& table) = 0;
  /// Is shown each table that has been scanned.
  virtual void Note(const TableFacts& facts, bool has_every_partition) = 0;
};

struct ScanOptions {
  Depth depth = Depth::kFooters;
  PartitionFilter filter;
  Engines engines;  ///< They decide which files are worth sampling.
  bool sample_every_layout = false;
  bool sample_every_positional_file = false;  ///< For a repair, which cannot let a few files speak for the rest.
  std::shared_ptr<HistorySource> history;     ///< May be null.
  /// Set for a trial of a plan on a part of a large table, which then reads no file whole, and so proves nothing.
  std::function<bool(const std::string& partition)> trial_partitions;
  // Only a check has the rest.
  std::size_t sample = 0;       ///< The files to open in each partition; 0 for all.
  std::string cache_directory;  ///< Empty for no cache.
  bool changed_only = false;    ///< A directory whose time is as the cache has it is not listed.
  const std::map<std::string, Strings>* pieces = nullptr;  ///< By table, what shards have seen of it.
};

/// Counters that another thread may watch.
struct ScanProgress {
  std::atomic<std::uint64_t> tables = 0;
  std::atomic<std::uint64_t> files = 0;
  std::atomic<std::uint64_t> directories_skipped = 0;
  std::atomic<std::uint64_t> files_to_read_whole = 0;
  std::atomic<std::uint64_t> files_read_whole = 0;
};

struct ScanContext {
  const Warehouse& warehouse;
  const ScanOptions& options;
  Workers& workers;
  ScanProgress& progress;
};

/// Gathers the facts of one table. What cannot be read goes under `not_checked`, and the scan goes on.
/// The result is the same for any number of workers.
TableFacts ScanTable(const ScanContext& context, const Table& table, const TableOutline& outline);

/// Lists and opens the shard's share of a table's partitions, for a later ScanTable that is given the pieces.
Result<std::string> ScanPiece(const ScanContext& context, const Table& table, const Shard& shard);

/// The facts of partitions that a scanned table does not have yet.
TableFacts ScanAsPartitions(const ScanContext& context, const TableFacts& of_table, std::vector<Partition> partitions);

/// The text behind a table's `avro.schema.literal` or `avro.schema.url`; empty if it has neither.
Result<std::string> LoadAvroSchema(const Table& table, const Resolver& resolver);

}  // namespace hivemend
