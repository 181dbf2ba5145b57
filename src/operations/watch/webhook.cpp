#include "operations/watch/webhook.h"

#include "base/unicode.h"
#include "base/wording.h"
#include "types/datetime.h"

namespace hivemend {
namespace {

constexpr std::int64_t kLongestPause = 60;
constexpr std::size_t kAnswerShown = 200;

}  // namespace

Result<std::string> WebhookBody(std::string_view body_template, const Json& alert) {
  if (body_template.empty()) return alert.Dump();
  std::string body;
  for (std::size_t open = 0; (open = body_template.find("{{")) != std::string_view::npos;) {
    const std::size_t close = body_template.find("}}", open);
    if (close == std::string_view::npos) return Invalid("it has {{{{ without }}}}");
    const std::string_view name = Trim(body_template.substr(open + 2, close - open - 2));
    const Json* const value = alert.Find(name);
    if (value == nullptr) {
      Strings names;
      for (const auto& [known, ignored] : alert.Members()) names.push_back(known);
      return Invalid("{}", NoSuch("member of an alert", name, names));
    }
    const std::string quoted = Json(value->IsString() || value->IsNull() ? value->AsString() : value->Dump()).Dump();
    body.append(body_template.substr(0, open)).append(quoted, 1, quoted.size() - 2);
    body_template.remove_prefix(close + 2);
  }
  body += body_template;
  if (const Result<Json> parsed = Json::Parse(body); !parsed)
    return Invalid("it does not give JSON, or has a {{{{NAME}}}} outside quotes: {}", parsed.error().message);
  return body;
}

Status Webhook::Send(const std::string& alert, const std::stop_token& stop) {
  HM_ASSIGN(const std::string body, WebhookBody(body_template_, Json::Parse(alert).value_or(Json())));
  HM_ASSIGN(const HttpResponse response, client_->Send({.url = url_,
                                                        .max_body = 0,
                                                        .method = "POST",
                                                        .posted = body,
                                                        .headers = {"Content-Type: application/json; charset=utf-8"},
                                                        .obeys_proxy_settings = url_.starts_with("https:"),
                                                        .stop = stop}));
  const std::string_view answer = FirstCharacters(response.body, kAnswerShown);
  if (response.status < 200 || response.status > 299) return Invalid("it answered {} {}", response.status, answer);
  // DingTalk, WeCom and Feishu refuse a message with status 200 and a code.
  const Json reply = Json::Parse(response.body).value_or(Json());
  const std::int64_t code = reply[reply.Find("errcode") != nullptr ? "errcode" : "code"].AsInteger();
  return code == 0 || code == response.status ? Status() : Invalid("it answered {}", answer);
}

void Webhook::SendDue(const std::stop_token& stop) {
  const std::int64_t began = Now();
  while (!stop.stop_requested()) {
    const std::optional<WatchState::Letter> letter = state_.NextToSend(began).value_or(std::nullopt);
    if (!letter) return;
    const Status sent = Send(letter->alert, stop);
    const std::int64_t pause = std::min(kLongestPause, std::int64_t{1} << std::min<std::int64_t>(letter->tries, 8));
    if (!(sent ? state_.MarkSent(letter->id) : state_.RetryAt(letter->id, Now() + pause))) return;
    const std::string failure = sent || stop.stop_requested() ? "" : sent.error().message;
    if (std::exchange(last_failure_, failure) != failure && !failure.empty())
      observer_.Tell(fmt::format("the webhook did not take an alert, which is kept and sent again: {}", failure),
                     false);
    if (!sent && sent.error().kind != ErrorKind::kInvalid) return;
  }
}

}  // namespace hivemend
