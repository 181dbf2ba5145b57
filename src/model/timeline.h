#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/text.h"
#include "model/metastore_event.h"

namespace hivemend {

/// Something that happened to a table.
struct TableEvent {
  std::int64_t at = 0;
  std::string table;
  std::string what;
  bool alters = false;  ///< It may have changed how the table is read.
};

/// A DROP PARTITION in the metastore's log.
struct PartitionDrop {
  std::int64_t at = 0;
  std::string partition;  ///< Empty if the event's message cannot be read, so that it may be any.
};

struct CatalogHistory {
  static constexpr int kMaxEvents = 20'000;

  std::vector<TableEvent> stamps;      ///< From the tables' own times, which keep only the last change.
  std::vector<MetastoreEvent> events;  ///< From the metastore's log, where it keeps one. Latest first.
};

/// How a table came to be as it is.
struct Timeline {
  std::vector<TableEvent> events;  ///< Oldest first.
  bool has_metastore_events = false;
  std::int64_t broke_at = 0;  ///< 0 when it is sound, or nothing tells.
  std::string broke_by;
  std::string first_bad_partition;
  std::vector<TableEvent> changed_with_it;
};

}  // namespace hivemend
