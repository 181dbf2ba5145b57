#pragma once

#include <memory>

#include "base/module.h"
#include "net/aws/aws_identity.h"
#include "net/http.h"

namespace hivemend {

struct AwsServiceAddress {
  std::string name;  ///< As requests are signed for it.
  std::string region;
  std::string url;
};

/// A service that speaks AWS's JSON protocol. Safe to share between threads.
class AwsService {
 public:
  virtual ~AwsService() = default;

  /// One signed request, whose failures are those of HttpClient::Send.
  virtual Result<HttpResponse> Post(const std::string& target, const std::string& json) const = 0;
};

struct AwsModule {
  static constexpr std::string_view kName = "aws";

  /// Fails if no credentials are found.
  Result<std::unique_ptr<AwsService>> (&service)(const AwsServiceAddress& address, const AwsIdentity& identity,
                                                 const RequestPolicy& policy, const std::string& ca_file);
};

}  // namespace hivemend
