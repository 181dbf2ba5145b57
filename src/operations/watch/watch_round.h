#pragma once

#include "operations/watch/news.h"
#include "operations/watch/watch.h"
#include "operations/watch/watch_state.h"

namespace hivemend {

/// One round of a watch: it checks the tables that have changed, and stores the alerts together with how far it has
/// read, so that a kill loses none.
class WatchRound {
 public:
  WatchRound(const Connection& connection, const WatchRequest& request, WatchState& state,
             WatchState::Progress progress, News news, Observer& observer)
      : connection_(connection),
        request_(request),
        state_(state),
        progress_(progress),
        news_(std::move(news)),
        observer_(observer) {}

  /// With `polls`, it compares every table with what it was. It gives the number of alerts.
  Result<std::uint64_t> Run(bool polls) &&;

 private:
  struct Checked {
    WatchState::Waiting cause;
    std::int64_t fingerprint = 0;
    std::vector<Finding> findings;
    bool is_complete = true;
    bool exists = false;
  };

  bool Covers(const std::string& table) const;
  Status ChooseByEvents();
  Status ChooseByPolling(const Session& session, const std::vector<const TableOutline*>& tables);
  Status Check(bool polls);
  Status Store(const std::string& table, const Checked& checked);

  const Connection& connection_;
  const WatchRequest& request_;
  WatchState& state_;
  WatchState::Progress progress_;
  News news_;
  Observer& observer_;
  std::map<std::string, Checked> chosen_;
  Strings assumed_engines_;
  std::uint64_t alerts_ = 0;
};

}  // namespace hivemend
