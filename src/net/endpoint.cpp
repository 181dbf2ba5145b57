#include "net/endpoint.h"

#include <algorithm>

#include "base/text.h"

namespace hivemend {

Result<Endpoint> Endpoint::Parse(std::string_view text, int default_port) {
  std::string_view host = Trim(text);
  std::int64_t port = default_port;
  if (const std::size_t colon = host.rfind(':'); colon != std::string_view::npos && !host.ends_with(']')) {
    port = ParseInteger(host.substr(colon + 1)).value_or(0);
    host = host.substr(0, colon);
  }
  const bool bracketed = host.starts_with('[') && host.ends_with(']');
  if (bracketed) host = host.substr(1, host.size() - 2);
  const auto allowed = [&](char c) {
    return IsLetter(c) || IsDigit(c) || c == '.' || c == '-' || c == '_' || (bracketed && c == ':');
  };
  // The text is not repeated: a mistyped URL may hold a password.
  if (host.empty() || !std::ranges::all_of(host, allowed)) return Invalid("expected HOST or HOST:PORT");
  if (port < 1 || port > 65535) return Invalid("a port is a number from 1 to 65535");
  return Endpoint{Lower(host), static_cast<int>(port)};
}

std::string Endpoint::ToString() const {
  return host.contains(':') ? fmt::format("[{}]:{}", host, port) : fmt::format("{}:{}", host, port);
}

Result<Endpoints> ParseEndpoints(std::string_view text, int default_port) {
  Endpoints endpoints;
  for (std::string_view part : Split(text, ',')) {
    if (Trim(part).empty()) continue;
    if (const std::size_t scheme = part.find("://"); scheme != std::string_view::npos) part.remove_prefix(scheme + 3);
    HM_ASSIGN(Endpoint endpoint, Endpoint::Parse(part.substr(0, part.find('/')), default_port));
    endpoints.push_back(std::move(endpoint));
  }
  if (endpoints.empty()) return Invalid("it names no host");
  return endpoints;
}

}  // namespace hivemend
