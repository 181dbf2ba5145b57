#pragma once

#include <mutex>

#include "operations/history/history_file.h"
#include "operations/history/older_metastore.h"
#include "operations/observer.h"

namespace hivemend {

/// What one run knows of earlier columns, from the state folder, `--since` and events; and what it saw, to be kept.
class TableHistories : public HistorySource {
 public:
  /// `seen_at` is no later than the moment at which the metastore was read.
  TableHistories(const Warehouse& warehouse, std::string directory, std::int64_t seen_at, Observer& observer);

  Status UseOlder(const std::string& given);
  /// ALTER TABLE events date a change to the second. They must come in order.
  void UseEvent(const MetastoreEvent& event);
  /// Says that a table was still as it was last recorded, at that time.
  void UseUnchangedUntil(const std::string& table, std::int64_t time) { unchanged_until_[table] = time; }
  /// From now on it remembers what it is shown, for Save. With `afresh`, that replaces the tables' records.
  void BeginRecording(bool afresh);

  std::shared_ptr<const ColumnHistory> HistoryOf(const Table& table) override;
  void Note(const TableFacts& facts, bool has_every_partition) override;

  /// With `tidies`, the records of tables that are long gone are removed.
  void Save(bool tidies);
  /// Why the history could not be used or kept.
  const Strings& problems() const { return problems_; }

 private:
  Result<ColumnEras> Stored(const ColumnEra& sighting);
  void AddLater(ColumnEras& eras, const ColumnEra& sighting) const;
  void Report(const Error& error);

  const Warehouse& warehouse_;
  std::string directory_;
  std::int64_t seen_at_;
  Observer& observer_;
  std::optional<OlderMetastore> older_;
  std::map<std::string, ColumnEras> logged_;  ///< By the table's latest name.
  std::map<std::string, std::int64_t> unchanged_until_;
  bool records_ = false;
  bool afresh_ = false;

  std::mutex mutex_;
  Result<HistoryFile> file_;
  std::map<std::string, ColumnEra> sightings_;
  Strings problems_;
};

}  // namespace hivemend
