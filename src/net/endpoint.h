#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"

namespace hivemend {

struct Endpoint {
  std::string host;  ///< An IPv6 address has no brackets.
  int port = 0;

  static Result<Endpoint> Parse(std::string_view text, int default_port);
  std::string ToString() const;
};

using Endpoints = std::vector<Endpoint>;

/// "h1:1,h2:2", where each may repeat a scheme.
Result<Endpoints> ParseEndpoints(std::string_view text, int default_port);

}  // namespace hivemend
