#include "storage/hdfs/webhdfs_client.h"

#include "base/unicode.h"
#include "host/environment.h"
#include "net/module.h"

namespace hivemend {
namespace {

/// A server's refusal, as Hadoop words it. Both parts are empty when the answer is not Hadoop's.
struct Refusal {
  std::string exception;
  std::string message;

  bool IsOfUnknownOperation() const {
    return message.contains(".LISTSTATUS_BATCH") || message.contains(".GET_BLOCK_LOCATIONS");
  }

  static Refusal In(const HttpResponse& response) {
    const Json body = Json::Parse(response.body).value_or(Json());
    const std::string& message = body["RemoteException"]["message"].AsString();
    return {body["RemoteException"]["exception"].AsString(),
            std::string(FirstCharacters(std::string_view(message).substr(0, message.find('\n')), 300))};
  }
};

TryOutcome FailureIn(const HttpResponse& response) {
  if (response.status < 400) return std::nullopt;
  const Refusal refusal = Refusal::In(response);
  const std::string status = fmt::format("HTTP {}", response.status);
  // A standby that is shown a token hides its own exception inside a security one.
  if (refusal.exception == "StandbyException" || refusal.exception == "ObserverRetryOnActiveException" ||
      (refusal.exception == "SecurityException" && refusal.message.contains("StandbyException"))) {
    return TransientFailure{"it is not the active NameNode"};
  }
  if (refusal.exception == "RetriableException" || response.status == 429 || response.status == 503) {
    return TransientFailure{fmt::format("it is busy ({})", refusal.message.empty() ? status : refusal.message), true};
  }
  // HttpFS gives these as a 500.
  if (refusal.exception == "AccessControlException" || refusal.IsOfUnknownOperation()) return std::nullopt;
  if (response.status >= 500) return TransientFailure{refusal.message.empty() ? status : refusal.message};
  if (!refusal.exception.empty()) return std::nullopt;
  if (response.negotiated) {
    return TransientFailure{
        status + " after Kerberos; it needs a principal HTTP/HOST for this very host name, and a right clock"};
  }
  return TransientFailure{status +
                          (response.status == 404 ? ": it does not serve WebHDFS; see dfs.webhdfs.enabled" : "")};
}

std::unexpected<Error> Refused(const HttpResponse& response) {
  const Refusal refusal = Refusal::In(response);
  if (response.status == 404 && refusal.exception == "FileNotFoundException") {
    return Fail(ErrorKind::kAbsent, "no such file or directory");
  }
  return Fail(
      refusal.IsOfUnknownOperation() ? ErrorKind::kUnsupported : ErrorKind::kUnreadable, "{}",
      refusal.message.empty() ? fmt::format("HTTP {} {}", response.status, refusal.exception) : refusal.message);
}

}  // namespace

WebHdfsClient::WebHdfsClient(HdfsSite site, const RequestPolicy& policy, std::string ca_file)
    : site_(std::move(site)),
      user_(HadoopUserName()),
      http_(Module<NetModule>().http_client(policy, std::move(ca_file))),
      name_gate_(policy),
      read_gate_(policy) {}

WebHdfsClient::~WebHdfsClient() {  // NOLINT(bugprone-exception-escape)
  if (!token_ || token_->empty()) return;
  const std::string query = "op=CANCELDELEGATIONTOKEN&token=" + *token_;
  std::ignore = http_->Send({.url = UrlOf(site_.servers[active_], "/", query), .negotiate = true, .method = "PUT"});
}

std::string WebHdfsClient::UrlOf(const Endpoint& server, const std::string& path, const std::string& query) const {
  return fmt::format("{}://{}/webhdfs/v1{}?{}{}", site_.tls ? "https" : "http", server.ToString(), PercentEncoded(path),
                     query, kerberized_ ? "" : "&user.name=" + PercentEncoded(user_));
}

TryOutcome WebHdfsClient::TryNameNodes(const std::string& path, const std::string& query, HttpRequest request,
                                       HttpResponse& response) {
  std::vector<std::string> reasons(site_.servers.size());
  bool throttled = false;
  request.negotiate = true;
  for (std::size_t step = 0, first = active_; step < site_.servers.size(); ++step) {
    const std::size_t index = (first + step) % site_.servers.size();
    request.url = UrlOf(site_.servers[index], path, query);
    Result<HttpResponse> answer = http_->Send(request);
    if (answer && answer->negotiated && request.url.contains("&user.name=")) {
      kerberized_ = true;  // Such a server refuses a user name that is not the principal's.
      request.url = UrlOf(site_.servers[index], path, query);
      answer = http_->Send(request);
    }
    const TryOutcome failure = answer ? FailureIn(*answer) : TransientFailure{answer.error().message};
    if (!failure) {
      active_ = index;
      response = *std::move(answer);
      return std::nullopt;
    }
    const bool may_have_it =
        answer ? answer->status >= 500 && !failure->throttled : answer.error().kind != ErrorKind::kNotSent;
    if (request.method != nullptr && may_have_it) {
      response = {.body = failure->why};
      return std::nullopt;
    }
    throttled = throttled || failure->throttled;
    reasons[index] = fmt::format("{}: {}", site_.servers[index].ToString(), failure->why);
  }
  return TransientFailure{fmt::format("WebHDFS at {} (from {})", Join(reasons, "; "), site_.origin), throttled};
}

Result<Json> WebHdfsClient::Ask(const std::string& path, const std::string& query) {
  HttpResponse response;
  Result<Json> answer;
  HM_TRY(name_gate_.Run([&] -> TryOutcome {
    if (TryOutcome failure = TryNameNodes(path, query, {}, response); failure || response.status != 200) return failure;
    // An answer without a stated length can be cut off with no other sign.
    answer = Json::Parse(response.body);
    if (!answer)
      return TransientFailure{fmt::format("the answer is cut off or is not WebHDFS's (from {})", site_.origin)};
    return std::nullopt;
  }));
  if (response.status != 200) return Refused(response);
  return answer;
}

Result<Json> WebHdfsClient::Change(const char* method, const std::string& path, const std::string& query) {
  HttpResponse response;
  const Status sent = name_gate_.Run([&] { return TryNameNodes(path, query, {.method = method}, response); });
  if (!sent) return Invalid("{}", sent.error().message);
  if (response.status == 0) return Fail(ErrorKind::kUnreadable, "{}", response.body);
  if (response.status != 200) return Invalid("{}: {}", path, Refused(response).error().message);
  Result<Json> answer = Trim(response.body).empty() ? Json() : Json::Parse(response.body);
  return answer ? answer : Fail(ErrorKind::kUnreadable, "the answer is cut off");
}

// Without a token of ours, a Kerberized NameNode would issue and journal a new one for every read.
std::string WebHdfsClient::DelegationToken() {
  if (!kerberized_) return "";
  const std::scoped_lock lock(token_mutex_);
  if (!token_)
    token_ = PercentEncoded(Ask("/", "op=GETDELEGATIONTOKEN").value_or(Json())["Token"]["urlString"].AsString());
  return *token_;
}

void WebHdfsClient::ForgetToken(const std::string& token) {
  const std::scoped_lock lock(token_mutex_);
  if (token_ == token) token_.reset();
}

// Some of Hadoop 2.7's DataNodes decode a path twice, and take a plus for a space.
TryOutcome WebHdfsClient::TryDataNode(const std::string& url, std::size_t size, HttpResponse& response) {
  const std::size_t path_at = url.find('/', url.find("://") + 3);
  const std::size_t query_at = std::min(url.find('?'), url.size());
  if (path_at > query_at) return TransientFailure{"the NameNode's redirect has no path"};
  const std::string path = url.substr(path_at, query_at - path_at);
  const std::string doubled = ReplaceAll(ReplaceAll(path, "%25", "%2525"), "+", "%252B");
  const bool first = data_nodes_decode_twice_;
  for (const bool twice : {first, !first}) {
    Result<HttpResponse> answer =
        http_->Send({url.substr(0, path_at) + (twice ? doubled : path) + url.substr(query_at), size});
    if (!answer) {
      return TransientFailure{
          fmt::format("the DataNode {}: {}; where DataNodes cannot be reached, --map to an HttpFS gateway",
                      url.substr(0, path_at), answer.error().message)};
    }
    if (answer->status == 200 && doubled != path) data_nodes_decode_twice_ = twice;
    if (answer->status == 200 || twice == first) response = *std::move(answer);
    if (response.status == 200 || doubled == path) break;
  }
  return FailureIn(response);
}

Result<std::string> WebHdfsClient::Read(const std::string& path, std::uint64_t offset, std::size_t size) {
  HttpResponse response;
  HM_TRY(read_gate_.Run([&] -> TryOutcome {
    const std::string token = DelegationToken();
    const std::string query =
        fmt::format("op=OPEN&offset={}&length={}{}", offset, size, token.empty() ? "" : "&delegation=" + token);
    TryOutcome failure = TryNameNodes(path, query, {.max_body = size}, response);
    if (!failure && !response.redirect.empty()) failure = TryDataNode(std::string(response.redirect), size, response);
    if (!failure && response.status != 200 && !token.empty() && response.body.contains("InvalidToken")) {
      ForgetToken(token);
      return TransientFailure{"the delegation token is no longer valid"};
    }
    return failure;
  }));
  if (response.status != 200) return Refused(response);
  if (response.body.size() != size) return Fail(ErrorKind::kUnreadable, "the file changed while it was read");
  return std::move(response.body);
}

Status WebHdfsClient::Upload(const std::string& path, const std::string& query, const Spool& content) {
  HttpResponse response;
  const Status sent = read_gate_.Run([&] -> TryOutcome {
    const std::string token = DelegationToken();
    const std::string whole = query + (token.empty() ? "" : "&delegation=" + token);
    if (TryOutcome failure = TryNameNodes(path, whole, {.method = "PUT"}, response)) return failure;
    if (response.status == 0) return TransientFailure{response.body};
    if (!response.redirect.empty()) {
      // HttpFS redirects to itself, and asks for Kerberos again.
      Result<HttpResponse> answer =
          http_->Send({.url = response.redirect, .negotiate = true, .method = "PUT", .content = &content});
      if (!answer) return TransientFailure{"the DataNode: " + answer.error().message};
      response = *std::move(answer);
    }
    if (response.status == 201 || token.empty() || !response.body.contains("InvalidToken")) return FailureIn(response);
    ForgetToken(token);
    return TransientFailure{"the delegation token is no longer valid"};
  });
  if (!sent) return Invalid("cannot write {}: {}", path, sent.error().message);
  return response.status == 201 ? Status() : Invalid("cannot write {}: {}", path, Refused(response).error().message);
}

}  // namespace hivemend
