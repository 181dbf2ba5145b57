#pragma once

#include <stop_token>

#include "net/module.h"
#include "operations/observer.h"
#include "operations/watch/watch_state.h"

namespace hivemend {

/// A body whose each {{NAME}} stands for that member of an alert, escaped for the inside of a JSON string. An empty
/// template gives the alert itself. It fails on a name that alerts lack, and on a body that is not JSON.
Result<std::string> WebhookBody(std::string_view body_template, const Json& alert);

/// Sends the alerts that wait in a watch's state. Each stays there until the webhook has accepted it.
class Webhook {
 public:
  Webhook(std::string url, std::string body_template, const RequestPolicy& policy, std::string ca_file,
          WatchState state, Observer& observer)
      : url_(std::move(url)),
        body_template_(std::move(body_template)),
        client_(Module<NetModule>().http_client(policy, std::move(ca_file))),
        state_(std::move(state)),
        observer_(observer) {}

  /// Tries each alert whose turn it is, and stops early if the webhook does not answer at all.
  void SendDue(const std::stop_token& stop);

 private:
  Status Send(const std::string& alert, const std::stop_token& stop);

  std::string url_;
  std::string body_template_;
  std::unique_ptr<HttpClient> client_;
  WatchState state_;
  Observer& observer_;
  std::string last_failure_;
};

}  // namespace hivemend
