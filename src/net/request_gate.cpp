#include "net/request_gate.h"

#include <algorithm>
#include <random>
#include <thread>

namespace hivemend {
namespace {

constexpr int kFailuresThatMeanDown = 3;
constexpr std::chrono::seconds kDownFor{60};
constexpr int kFirstBackOffMilliseconds = 500;
constexpr int kMaxDoublings = 5;

}  // namespace

Status RequestGate::Run(const std::function<TryOutcome()>& attempt) {
  for (int failures = 1;; ++failures) {
    HM_TRY(Enter());
    TryOutcome failure;
    try {
      failure = attempt();
    } catch (const std::exception& error) {
      failure = TransientFailure{error.what()};
    }
    Leave(!failure);
    if (!failure) return {};
    const std::chrono::milliseconds delay = BackOff(failures, failure->throttled);
    if (!ShouldRetry(failures)) return GiveUp(failure->why);
    std::this_thread::sleep_for(delay);
  }
}

bool RequestGate::ShouldRetry(int failures) {
  const std::scoped_lock lock(mutex_);
  // A server that has never answered is more likely misnamed than restarting.
  return Clock::now() >= down_until_ && failures <= (ever_answered_ ? policy_.retries : std::min(policy_.retries, 1));
}

std::chrono::milliseconds RequestGate::BackOff(int failures, bool throttled) {
  thread_local std::minstd_rand random(std::random_device{}());
  const int longest = kFirstBackOffMilliseconds << std::clamp(failures - 1, 0, kMaxDoublings);
  const std::chrono::milliseconds delay(std::uniform_int_distribution(longest * 3 / 4, longest)(random));
  const std::scoped_lock lock(mutex_);
  if (throttled) {
    ever_answered_ = true;
    next_start_ = std::max(next_start_, Clock::now() + delay);
  }
  return delay;
}

Status RequestGate::Enter() {
  std::unique_lock lock(mutex_);
  vacancy_.wait(lock, [&] { return in_flight_ < policy_.max_requests; });
  if (Clock::now() < down_until_) return Fail(ErrorKind::kUnreadable, "{}", last_failure_);
  ++in_flight_;
  const Clock::time_point start = std::max(Clock::now(), next_start_);
  if (policy_.rate_limit > 0) {
    next_start_ = start + std::chrono::ceil<Clock::duration>(std::chrono::duration<double>(1 / policy_.rate_limit));
  }
  lock.unlock();
  std::this_thread::sleep_until(start);
  return {};
}

void RequestGate::Leave(bool answered) {
  const std::scoped_lock lock(mutex_);
  --in_flight_;
  if (answered) {
    ever_answered_ = true;
    given_up_in_a_row_ = 0;
    down_until_ = {};
  }
  vacancy_.notify_all();
}

std::unexpected<Error> RequestGate::GiveUp(const std::string& why) {
  const std::scoped_lock lock(mutex_);
  last_failure_ = why;
  if (++given_up_in_a_row_ >= kFailuresThatMeanDown) down_until_ = Clock::now() + kDownFor;
  return Fail(ErrorKind::kUnreadable, "{}", why);
}

}  // namespace hivemend
