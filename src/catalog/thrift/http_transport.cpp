#include "catalog/thrift/http_transport.h"

#include <thrift/transport/TTransportException.h>

#include "host/environment.h"

namespace hivemend {

Result<Strings> HttpTransport::HeadersFor(const Settings& site) {
  Strings headers{"Content-Type: application/x-thrift", "Accept: application/x-thrift"};
  if (const std::optional<Setting> mode = site.Find(BothNames("client.auth.mode"));
      mode && EqualsIgnoringCase(mode->value, "jwt")) {
    const std::string token = Environment("HMS_JWT");
    if (token.empty()) return Invalid("{} asks for a JWT; give it in HMS_JWT", mode->Origin());
    headers.push_back(fmt::format("Authorization: Bearer {}", Trim(token)));
  } else {
    const std::string user = site.Value(BothNames("client.plain.username"));
    headers.push_back("x-actor-username: " + (user.empty() ? HadoopUserName() : user));
  }
  const std::string more = site.Value(BothNames("client.http.additional.headers"));
  for (const std::string_view pair : Split(more, ',')) {
    if (const std::size_t equals = pair.find('='); equals != std::string_view::npos)
      headers.push_back(fmt::format("{}: {}", Trim(pair.substr(0, equals)), Trim(pair.substr(equals + 1))));
  }
  if (Join(headers, "").find_first_of("\r\n") != std::string::npos)
    return Invalid("a header for the metastore, such as HMS_JWT or the user's name, has a line break");
  return headers;
}

void HttpTransport::flush() {
  const std::string message = std::exchange(outgoing_, {});
  Result<HttpResponse> response =
      client_->Send({.url = url_, .negotiate = true, .method = "POST", .posted = message, .headers = headers_});
  if (!response) throw apache::thrift::transport::TTransportException(response.error().message);
  if (response->status != 200)
    throw apache::thrift::transport::TTransportException(fmt::format("{} answered HTTP {}", url_, response->status));
  incoming_ = std::move(response->body);
  taken_ = 0;
}

std::uint32_t HttpTransport::read_virt(std::uint8_t* buffer, std::uint32_t size) {
  const std::size_t copied = incoming_.copy(reinterpret_cast<char*>(buffer), size, taken_);
  taken_ += copied;
  return static_cast<std::uint32_t>(copied);
}

}  // namespace hivemend
