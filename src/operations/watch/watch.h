#pragma once

#include <functional>

#include "model/alert.h"
#include "operations/session.h"

namespace hivemend {

struct WatchRequest {
  ScanRequest scan;
  RuleChoice rules;
  Severity least = Severity::kWarning;
  bool once = false;
  std::int64_t poll_seconds = 0;  ///< 0 to follow how long a poll takes.
  std::string webhook;
  std::string webhook_template;

  std::function<Json(const Alert&)> render;
  /// An alert counts as printed only if this succeeds.
  std::function<Status(std::string_view line)> print;
  /// After each round.
  std::function<Status(const WatchStatus&)> show_status;
};

/// Reports each new fault once, until the observer is interrupted. A first run only learns what is there.
Result<WatchStatus> RunWatch(const Connection& connection, const WatchRequest& request, Observer& observer);

}  // namespace hivemend
