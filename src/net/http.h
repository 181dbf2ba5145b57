#pragma once

#include <stop_token>
#include <string>
#include <string_view>

#include "base/text.h"
#include "host/spool.h"
#include "net/request_gate.h"

namespace hivemend {

struct HttpRequest {
  std::string url;
  std::size_t max_body = std::size_t{1} << 30;
  bool negotiate = false;        ///< Answer a demand for SPNEGO.
  const char* method = nullptr;  ///< Null for GET. Any other gets a new connection, so that it is never sent twice.
  const Spool* content = nullptr;
  std::string_view posted;  ///< If there is any, it is sent by POST, with these headers.
  Strings headers;
  bool obeys_proxy_settings = false;
  std::stop_token stop;
};

struct HttpResponse {
  int status = 0;
  std::string body;
  std::string redirect;  ///< Not followed.
  bool negotiated = false;
};

/// HTTP and HTTPS over kept connections, and by default never through a proxy. Safe to share between threads.
class HttpClient {
 public:
  virtual ~HttpClient() = default;

  /// Fails as kNotSent or kUnreadable when no whole response arrives. The message never holds the URL, which may carry
  /// a token.
  virtual Result<HttpResponse> Send(const HttpRequest& request) = 0;
};

}  // namespace hivemend
