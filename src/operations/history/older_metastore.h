#pragma once

#include <map>

#include "model/column_history.h"
#include "scan/warehouse.h"

namespace hivemend {

/// What `--since` names: an earlier state of the same metastore. Safe to share between threads.
class OlderMetastore {
 public:
  /// Refuses another metastore, and one that is not older.
  static Result<OlderMetastore> Open(const std::string& given, const Warehouse& now, std::int64_t seen_at);

  /// How it had the table of a sighting; empty if it did not.
  Result<ColumnEras> Find(const ColumnEra& sighting) const;
  std::int64_t time() const { return time_; }

 private:
  Result<std::vector<ColumnEras>> Read(const std::vector<const TableOutline*>& outlines) const;
  Status CheckIsSameMetastore() const;

  const Warehouse* now_ = nullptr;
  std::unique_ptr<Warehouse> then_;
  std::multimap<std::int64_t, const TableOutline*> renamed_or_dropped_;  ///< By their times of creation.
  std::int64_t time_ = 0;
  std::int64_t last_stamp_ = 0;
};

}  // namespace hivemend
