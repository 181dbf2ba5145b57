#pragma once

#include "base/module.h"
#include "net/http.h"
#include "net/kerberos.h"

namespace hivemend {

/// curl and Kerberos.
struct NetModule {
  static constexpr std::string_view kName = "net";
  std::unique_ptr<HttpClient> (&http_client)(RequestPolicy policy, std::string ca_file);
  decltype(UseKeytab)& use_keytab;
};

}  // namespace hivemend
