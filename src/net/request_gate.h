#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <string>

#include "base/result.h"

namespace hivemend {

struct RequestPolicy {
  int timeout_seconds = 60;  ///< Of silence from a server.
  int retries = 5;
  int max_requests = 16;  ///< In flight, to one service.
  double rate_limit = 0;  ///< Requests a second to one service; 0 for no limit.

  int ConnectSeconds() const { return std::min(timeout_seconds, 10); }
};

inline std::string NoAnswerFor(std::int64_t seconds) { return fmt::format("no answer for {} s (--timeout)", seconds); }

inline constexpr const char* kUntrustedCertificate =
    "its certificate is not trusted or is for another host; give its authority with --ca-file";

/// Why one try got no answer. A refusal, such as "denied" or "not found", is an answer.
struct TransientFailure {
  std::string why;
  bool throttled = false;
};

using TryOutcome = std::optional<TransientFailure>;

/// Stands before one service. It bounds and paces requests, retries them with back-off, and fails them at once while
/// the service is down, so that a million requests do not each wait for their timeouts.
class RequestGate {
 public:
  using Clock = std::chrono::steady_clock;

  explicit RequestGate(RequestPolicy policy) : policy_(policy) {}

  /// Calls `attempt` until it has no setback. Fails as kUnreadable with the last one.
  Status Run(const std::function<TryOutcome()>& attempt);

  bool ShouldRetry(int failures);
  /// How long to wait before the next try. Throttling holds back every other request as well.
  std::chrono::milliseconds BackOff(int failures, bool throttled);

 private:
  Status Enter();
  void Leave(bool answered);
  std::unexpected<Error> GiveUp(const std::string& why);

  RequestPolicy policy_;

  std::mutex mutex_;
  std::condition_variable vacancy_;
  int in_flight_ = 0;
  Clock::time_point next_start_;
  bool ever_answered_ = false;
  int given_up_in_a_row_ = 0;
  Clock::time_point down_until_;
  std::string last_failure_;
};

}  // namespace hivemend
