#pragma once

#include <vector>

#include "base/json.h"
#include "model/metastore_event.h"

namespace hivemend {

struct EventPage {
  static constexpr int kMaxEvents = 200;

  std::int64_t latest = 0;  ///< The id of the last event that the metastore has made; 0 if it has made none.
  std::vector<MetastoreEvent> events;
};

/// The events of a live metastore.
class EventLog {
 public:
  virtual ~EventLog() = default;

  /// The next few. Fails as kUnreadable if the server does not answer, and otherwise if this user gets no events.
  virtual Result<EventPage> After(std::int64_t id) = 0;
};

/// From the columns of NOTIFICATION_LOG.
MetastoreEvent ParseEvent(std::int64_t id, std::int64_t at, std::string_view type, std::string_view database,
                          std::string_view table, std::string_view message);

/// Null if it cannot be read.
Json EventMessage(std::string_view text);

}  // namespace hivemend
