#pragma once

#include <map>

#include "catalog/event_log.h"
#include "model/alert.h"

namespace hivemend {

/// What a stretch of the metastore's log says.
struct News {
  /// At most so many are taken in before their tables are checked, which bounds memory.
  static constexpr std::size_t kMaxEvents = 5000;

  struct OfTable {
    TableChange change;
    bool is_urgent = false;          ///< It was more than a load.
    std::int64_t undated_since = 0;  ///< The time of its first ALTER TABLE, if that does not hold the columns.
  };

  /// With no `after`, it only finds where the log ends. Fails as EventLog::After does.
  static Result<News> Read(EventLog& log, std::optional<std::int64_t> after);

  std::optional<std::int64_t> last_event;
  std::size_t count = 0;
  bool has_gap = false;  ///< Some events are gone, or the log has begun again.
  bool has_more = false;
  std::map<std::string, OfTable> tables;
  std::vector<MetastoreEvent> alterations;
};

}  // namespace hivemend
