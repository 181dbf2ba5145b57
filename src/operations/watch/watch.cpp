#include "operations/watch/watch.h"

#include <chrono>
#include <filesystem>
#include <thread>

#include "base/hash.h"
#include "catalog/back_end.h"
#include "host/file_lock.h"
#include "operations/state_directory.h"
#include "operations/watch/watch_round.h"
#include "operations/watch/webhook.h"
#include "site/trust_store.h"
#include "types/datetime.h"

namespace hivemend {
namespace {

using Clock = std::chrono::steady_clock;
using std::chrono::seconds;

constexpr seconds kBetweenRounds{1};
constexpr seconds kLongestBackOff{15};
/// A poll reads the whole metastore, so it gets a twentieth of the time at most.
constexpr int kPollShare = 20;
constexpr seconds kLeastPollGap{5};
/// Beside events it finds only what fires none, such as an edit of the database.
constexpr seconds kLeastPollGapWithEvents{600};

void Pause(Clock::duration span, const std::function<bool()>& is_over) {
  for (const Clock::time_point end = Clock::now() + span; Clock::now() < end && !is_over();)
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
}

/// Passes on only the lines of news, from either thread: a log has no use for the progress of each round.
class QuietObserver : public Observer {
 public:
  explicit QuietObserver(Observer& outer) : outer_(outer) {}

  void Tell(std::string_view line, bool is_passing) override {
    const std::scoped_lock lock(mutex_);
    if (std::exchange(last_, line) != line) outer_.Tell(line, is_passing);
  }

 private:
  Observer& outer_;
  std::mutex mutex_;
  std::string last_;
};

class Watcher {
 public:
  Watcher(const Connection& connection, const WatchRequest& request, WatchState state, std::unique_ptr<EventLog> log,
          Observer& observer)
      : connection_(connection),
        request_(request),
        state_(std::move(state)),
        log_(std::move(log)),
        observer_(observer) {}

  /// Tells whether more events are waiting.
  Result<bool> Round() {
    HM_ASSIGN(const WatchState::Progress progress, state_.ReadProgress());
    HM_ASSIGN(News news, ReadNews(progress));
    const bool has_more = news.has_more;
    const bool has_gap = news.has_gap;
    const std::size_t events = news.count;
    const std::int64_t last_event = news.last_event.value_or(0);
    status_.has_events = status_.has_events || events > 0;
    if (has_gap)
      observer_.Tell(fmt::format("Some events before {} are gone, so every table is checked.", last_event), false);
    const bool polls = has_gap || !progress.has_begun || (events == 0 && Clock::now() >= polled_ + PollGap());
    const Clock::time_point began = Clock::now();
    HM_ASSIGN(const std::uint64_t alerts,
              WatchRound(connection_, request_, state_, progress, std::move(news), observer_).Run(polls));
    if (polls) {
      polled_ = Clock::now();
      // A check of every table is no measure of a poll.
      poll_took_ = has_gap || !progress.has_begun ? Clock::duration() : polled_ - began;
    }
    status_.alerts += alerts;
    status_.events += events;
    status_.gaps += has_gap ? 1 : 0;
    status_.last_event = last_event;
    status_.last_success = Now();
    return has_more;
  }

  Status Print() {
    HM_ASSIGN(const std::vector<WatchState::Letter> letters, state_.Unprinted());
    for (const WatchState::Letter& letter : letters) HM_TRY(request_.print(letter.alert));
    return letters.empty() ? Status() : state_.MarkPrinted(letters.back().id);
  }

  Result<WatchStatus> StatusNow(bool is_up) {
    status_.is_up = is_up;
    HM_TRY(state_.AddCounts(status_));
    return status_;
  }

  bool HasEverWorked() const { return status_.last_success > 0; }

 private:
  Result<News> ReadNews(const WatchState::Progress& progress) {
    if (!log_) return News();
    Result<News> news = News::Read(*log_, progress.last_event);
    if (news || news.error().kind == ErrorKind::kUnreadable) return news;
    status_.has_events = false;
    if (!std::exchange(has_told_of_polling_, true))
      observer_.Tell("The metastore is polled, since its events cannot be read: " + news.error().message, false);
    return News();
  }

  Clock::duration PollGap() const {
    if (request_.poll_seconds > 0) return seconds(request_.poll_seconds);
    return std::max<Clock::duration>(status_.has_events ? kLeastPollGapWithEvents : kLeastPollGap,
                                     poll_took_ * kPollShare);
  }

  const Connection& connection_;
  const WatchRequest& request_;
  WatchState state_;
  std::unique_ptr<EventLog> log_;
  Observer& observer_;
  WatchStatus status_;
  Clock::time_point polled_ = Clock::time_point::min();
  Clock::duration poll_took_{};
  bool has_told_of_polling_ = false;
};

/// One for each metastore and choice of tables.
std::string StateFileOf(const MetastoreSource& source, const Strings& tables) {
  Strings addresses = NameOf(source).addresses;
  std::ranges::sort(addresses);
  return fmt::format("watch-{:016x}.db", Hash(Join(tables, " "), Hash(Join(addresses, " "))));
}

Result<WatchState> OpenOrRenew(const std::string& directory, const std::string& name, Observer& observer) {
  Result<WatchState> state = WatchState::Open(directory, name);
  if (!state && state.error().kind == ErrorKind::kInvalid) {
    observer.Tell(fmt::format("The state of this watch is damaged ({}), and is now {}. It begins again, so run "
                              "`hivemend check` for what it missed.",
                              state.error().message, SetStateFileAside(directory, name)),
                  false);
    state = WatchState::Open(directory, name);
  }
  if (!state) return Within(fmt::format("cannot keep the watch's state in {} (--state-dir)", directory), state.error());
  return state;
}

Result<std::unique_ptr<Webhook>> OpenWebhook(const WatchRequest& request, const Access& access,
                                             const std::string& directory, const std::string& name,
                                             Observer& observer) {
  if (request.webhook.empty()) return nullptr;
  HM_ASSIGN(std::string authorities, TrustedAuthorities({}));
  HM_ASSIGN(WatchState state, WatchState::Open(directory, name));
  HM_TRY(state.RetryAllNow());
  return std::make_unique<Webhook>(request.webhook, request.webhook_template, access.policy, std::move(authorities),
                                   std::move(state), observer);
}

Status CheckWatchRequest(const Connection& connection, const WatchRequest& request) {
  if (connection.metastore == "-")
    return Invalid("`watch` reads the metastore again and again, so it cannot be standard input");
  if (!request.scan.since.empty()) return Invalid("`watch` keeps its own history, so it takes no --since");
  if (!request.webhook.empty() && !request.webhook.starts_with("http://") && !request.webhook.starts_with("https://"))
    return Invalid("--webhook: expected a URL that starts with https:// or http://");
  const Result<std::string> body = WebhookBody(request.webhook_template, request.render({}));
  if (!body) return Within("--webhook-template", body.error());
  return {};
}

Result<WatchStatus> WatchOnce(Watcher& watcher, Webhook* webhook) {
  Result<bool> has_more = true;
  while (has_more.value_or(false)) has_more = watcher.Round();
  HM_TRY(watcher.Print());
  if (webhook != nullptr) webhook->SendDue({});
  HM_TRY(has_more);
  return watcher.StatusNow(true);
}

Result<WatchStatus> WatchUntilStopped(Watcher& watcher, Webhook* webhook, const WatchRequest& request,
                                      Observer& terminal, Observer& log) {
  terminal.BeginWriting();
  const std::jthread sender([webhook](const std::stop_token& stop) {
    while (webhook != nullptr && !stop.stop_requested()) {
      webhook->SendDue(stop);
      Pause(std::chrono::milliseconds(300), [&] { return stop.stop_requested(); });
    }
  });
  for (seconds pause = kBetweenRounds; !terminal.IsInterrupted();) {
    const Result<bool> has_more = watcher.Round();
    if (!has_more && !watcher.HasEverWorked() && has_more.error().kind != ErrorKind::kUnreadable)
      return std::unexpected(has_more.error());
    if (!has_more) log.Tell(has_more.error().message + "; trying again", false);
    if (has_more && pause > kBetweenRounds) log.Tell("The metastore answers again.", false);
    const Status shown =
        watcher.Print().and_then([&] { return watcher.StatusNow(has_more.has_value()); }).and_then(request.show_status);
    if (!shown) log.Tell(shown.error().message, false);
    pause = has_more ? kBetweenRounds : std::min(2 * pause, kLongestBackOff);
    if (!has_more.value_or(false)) Pause(pause, [&] { return terminal.IsInterrupted(); });
  }
  return watcher.StatusNow(false);
}

}  // namespace

Result<WatchStatus> RunWatch(const Connection& connection, const WatchRequest& request, Observer& observer) {
  HM_TRY(CheckWatchRequest(connection, request));
  HM_ASSIGN(const Site site, Site::Load(connection.site));
  HM_ASSIGN(const MetastoreSource source, LocateMetastore(connection.metastore, site.access));
  if (std::error_code failed; !source.IsLive() && !std::filesystem::exists(source.name, failed))
    return Invalid("there is no file {}", source.name);
  const std::string directory = StateDirectory(connection);
  if (directory.empty()) return Invalid("this user has no home directory for the watch's state; give --state-dir");
  const std::string name = StateFileOf(source, request.scan.tables);
  QuietObserver log(observer);
  HM_ASSIGN(WatchState state, OpenOrRenew(directory, name, log));
  HM_ASSIGN(const FileLock lock, TryFileLock(directory + "/" + name, "watch"));
  if (!lock)
    return Invalid("another `hivemend watch` of this metastore is running with the state folder {}", directory);
  HM_ASSIGN(const std::unique_ptr<Webhook> webhook, OpenWebhook(request, site.access, directory, name, log));
  HM_ASSIGN(std::unique_ptr<EventLog> events, source.back_end->open_events(source, site.access));
  Watcher watcher(connection, request, std::move(state), std::move(events), log);
  if (!request.once) return WatchUntilStopped(watcher, webhook.get(), request, observer, log);
  HM_ASSIGN(WatchStatus status, WatchOnce(watcher, webhook.get()));
  HM_TRY(request.show_status(status));
  return status;
}

}  // namespace hivemend
