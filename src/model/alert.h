#pragma once

#include <map>

#include "model/finding.h"

namespace hivemend {

/// What was done to a table, as far as the metastore tells.
struct TableChange {
  std::string what;
  std::string who;  ///< Empty unless it is recorded.
  std::int64_t at = 0;
  std::int64_t event_id = 0;  ///< 0 if it was found by polling.
};

/// A fault that `watch` has not reported before.
struct Alert {
  Finding finding;
  TableChange change;
  Strings assumed_engines;  ///< Empty if the user named them.
  std::int64_t found_at = 0;
};

/// How a `watch` is doing.
struct WatchStatus {
  bool is_up = false;  ///< Its last round succeeded.
  bool has_events = false;
  std::int64_t last_event = 0;
  std::int64_t last_success = 0;
  std::uint64_t alerts = 0;  ///< Since it started, as are the next two.
  std::uint64_t events = 0;
  std::uint64_t gaps = 0;
  std::uint64_t unsent = 0;
  std::uint64_t tables_waiting = 0;
  std::map<std::pair<std::string, std::string>, std::uint64_t> faults;  ///< By rule and severity.
};

}  // namespace hivemend
