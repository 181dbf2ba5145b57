#include "net/http.h"

#include <curl/curl.h>

#include "base/text.h"
#include "base/wording.h"
#include "net/kerberos.h"
#include "net/module.h"
#include "net/pool.h"

namespace hivemend {
namespace {

/// Room for an error page, where the request expects only a few bytes.
constexpr std::size_t kMinBodyLimit = std::size_t{256} << 10;

struct Transfer {
  std::string body;
  std::size_t limit = 0;
  std::chrono::seconds patience{};
  const Spool* content = nullptr;
  std::stop_token stop;
  std::uint64_t sent = 0;
  curl_off_t moved = 0;
  RequestGate::Clock::time_point last_heard = RequestGate::Clock::now();
};

std::size_t Receive(const char* bytes, std::size_t /*one*/, std::size_t size, void* state) {
  Transfer& transfer = *static_cast<Transfer*>(state);
  if (transfer.body.size() + size > transfer.limit) return CURL_WRITEFUNC_ERROR;
  transfer.body.append(bytes, size);
  return size;
}

std::size_t Supply(char* buffer, std::size_t /*one*/, std::size_t room, void* state) {
  Transfer& transfer = *static_cast<Transfer*>(state);
  const std::size_t size = std::min<std::uint64_t>(room, transfer.content->size() - transfer.sent);
  if (!transfer.content->ReadInto(transfer.sent, size, buffer)) return CURL_READFUNC_ABORT;
  transfer.sent += size;
  return size;
}

int Rewind(void* state, curl_off_t offset, int /*origin*/) {
  static_cast<Transfer*>(state)->sent = static_cast<std::uint64_t>(offset);
  return CURL_SEEKFUNC_OK;
}

int HasFallenSilent(void* state, curl_off_t /*total*/, curl_off_t received, curl_off_t /*to_send*/, curl_off_t sent) {
  Transfer& transfer = *static_cast<Transfer*>(state);
  const RequestGate::Clock::time_point now = RequestGate::Clock::now();
  if (std::exchange(transfer.moved, received + sent) != received + sent) transfer.last_heard = now;
  return now - transfer.last_heard > transfer.patience || transfer.stop.stop_requested() ? 1 : 0;
}

std::string Describe(CURLcode code, const Transfer& transfer) {
  switch (code) {
    case CURLE_ABORTED_BY_CALLBACK: return NoAnswerFor(transfer.patience.count());
    case CURLE_WRITE_ERROR: return "the answer is longer than " + ByteSize(transfer.limit);
    case CURLE_PEER_FAILED_VERIFICATION: return kUntrustedCertificate;
    case CURLE_COULDNT_CONNECT: return "cannot connect";
    case CURLE_GOT_NOTHING:
    case CURLE_PARTIAL_FILE:
    case CURLE_RECV_ERROR: return "the connection was dropped";
    default: return curl_easy_strerror(code);
  }
}

class Connection {
 public:
  Connection(const RequestPolicy& policy, const std::string& ca_file) : patience_(policy.timeout_seconds) {
    Set(CURLOPT_PROTOCOLS_STR, "http,https");

    Set(CURLOPT_NOSIGNAL, 1L);
    Set(CURLOPT_USERAGENT, "hivemend");
    Set(CURLOPT_COOKIEFILE, "");  // Hadoop's cookie spares each later request a Kerberos exchange.
    Set(CURLOPT_CONNECTTIMEOUT, static_cast<long>(policy.ConnectSeconds()));
    Set(CURLOPT_MAXCONNECTS, 8L);
    Set(CURLOPT_WRITEFUNCTION, Receive);
    Set(CURLOPT_READFUNCTION, Supply);
    Set(CURLOPT_SEEKFUNCTION, Rewind);
    Set(CURLOPT_XFERINFOFUNCTION, HasFallenSilent);
    Set(CURLOPT_NOPROGRESS, 0L);
    if (!ca_file.empty()) Set(CURLOPT_CAINFO, ca_file.c_str());
  }

  Result<HttpResponse> Perform(const HttpRequest& request, bool negotiate) {
    Transfer transfer{.limit = std::max(request.max_body, kMinBodyLimit),
                      .patience = patience_,
                      .content = request.content,
                      .stop = request.stop};
    Set(CURLOPT_PROXY, request.obeys_proxy_settings ? nullptr : "");
    Set(CURLOPT_UPLOAD, request.content == nullptr ? 0L : 1L);
    Set(CURLOPT_INFILESIZE_LARGE, request.content == nullptr ? -1 : static_cast<curl_off_t>(request.content->size()));
    Set(CURLOPT_HTTPHEADER, request.content == nullptr ? nullptr : content_headers_.get());
    std::unique_ptr<curl_slist, void (*)(curl_slist*)> headers{curl_slist_append(nullptr, "Expect:"),
                                                               curl_slist_free_all};
    for (const std::string& header : request.headers) curl_slist_append(headers.get(), header.c_str());
    if (!request.posted.empty()) {
      Set(CURLOPT_POSTFIELDSIZE, static_cast<long>(request.posted.size()));
      Set(CURLOPT_POSTFIELDS, request.posted.begin());
      Set(CURLOPT_HTTPHEADER, headers.get());
    }
    Set(CURLOPT_READDATA, &transfer);
    Set(CURLOPT_SEEKDATA, &transfer);
    Set(CURLOPT_URL, request.url.c_str());
    Set(CURLOPT_CUSTOMREQUEST, request.method);
    Set(CURLOPT_FRESH_CONNECT, request.method == nullptr ? 0L : 1L);
    Set(CURLOPT_HTTPAUTH, negotiate ? CURLAUTH_NEGOTIATE : CURLAUTH_BASIC);
    Set(CURLOPT_USERPWD, negotiate ? ":" : nullptr);
    Set(CURLOPT_WRITEDATA, &transfer);
    Set(CURLOPT_XFERINFODATA, &transfer);
    if (const CURLcode code = curl_easy_perform(handle_.get()); code != CURLE_OK) {
      return Fail(code == CURLE_COULDNT_CONNECT ? ErrorKind::kNotSent : ErrorKind::kUnreadable, "{}",
                  Describe(code, transfer));
    }
    long status = 0;
    const char* redirect = nullptr;
    curl_easy_getinfo(handle_.get(), CURLINFO_RESPONSE_CODE, &status);
    curl_easy_getinfo(handle_.get(), CURLINFO_REDIRECT_URL, &redirect);
    return HttpResponse{static_cast<int>(status), std::move(transfer.body), redirect == nullptr ? "" : redirect,
                        negotiate};
  }

  bool AsksToNegotiate() const {
    long offered = 0;
    curl_easy_getinfo(handle_.get(), CURLINFO_HTTPAUTH_AVAIL, &offered);
    return (static_cast<unsigned long>(offered) & CURLAUTH_NEGOTIATE) != 0;
  }

 private:
  template <typename Value>
  void Set(CURLoption option, Value value) {
    curl_easy_setopt(handle_.get(), option, value);
  }

  std::unique_ptr<CURL, void (*)(CURL*)> handle_{curl_easy_init(), curl_easy_cleanup};
  /// HttpFS takes no other type.
  std::unique_ptr<curl_slist, void (*)(curl_slist*)> content_headers_{
      curl_slist_append(nullptr, "Content-Type: application/octet-stream"), curl_slist_free_all};
  std::chrono::seconds patience_;
};

class CurlClient : public HttpClient {
 public:
  CurlClient(RequestPolicy policy, std::string ca_file) : policy_(policy), ca_file_(std::move(ca_file)) {}

  Result<HttpResponse> Send(const HttpRequest& request) override {
    std::unique_ptr<Connection> connection = pool_.Take();
    if (!connection) connection = std::make_unique<Connection>(policy_, ca_file_);
    HM_ASSIGN(HttpResponse response, connection->Perform(request, false));
    if (response.status == 401 && request.negotiate && connection->AsksToNegotiate()) {
      if (const Status login = RefreshKerberosLogin(); !login) return Within("it asks for Kerberos", login.error());
      HM_ASSIGN(response, connection->Perform(request, true));
    }
    pool_.Return(std::move(connection));
    return response;
  }

 private:
  RequestPolicy policy_;
  std::string ca_file_;
  Pool<Connection> pool_;
};

std::unique_ptr<HttpClient> MakeCurlClient(RequestPolicy policy, std::string ca_file) {
  return std::make_unique<CurlClient>(policy, std::move(ca_file));
}

}  // namespace

HM_EXPORT(NetModule, net){MakeCurlClient, UseKeytab};

}  // namespace hivemend
