#pragma once

#include <string>

namespace hivemend {

/// Whom requests to AWS are made as.
struct AwsIdentity {
  struct Role {
    std::string arn;  ///< Empty for none.
    std::string session;
    std::string external_id;
    std::string sts_endpoint;  ///< Empty for the one in AWS's variables, or else AWS itself.
    std::string sts_region;
  };

  std::string access_key;  ///< Empty for AWS's own search: environment, profile, web identity, container.
  std::string secret_key;
  std::string session_token;
  bool is_anonymous = false;
  Role role;  ///< Assumed with the above.
};

}  // namespace hivemend
