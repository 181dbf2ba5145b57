#pragma once

#include <aws/core/auth/AWSCredentialsProvider.h>
#include <aws/core/client/ClientConfiguration.h>

#include "net/aws/aws_identity.h"
#include "net/request_gate.h"

namespace hivemend {

using AwsCredentials = std::shared_ptr<Aws::Auth::AWSCredentialsProvider>;

inline constexpr Aws::Client::ClientConfigurationInitValues kWithoutInstanceMetadata{.shouldDisableIMDS = true};

/// Must come before any other use of the library.
void StartAws();

/// Sets the timeouts and the trust, and leaves retries to the caller's gate.
void ConfigureAws(Aws::Client::ClientConfiguration& configuration, const RequestPolicy& policy,
                  const std::string& ca_file);

/// They renew themselves. Fails if a role cannot be assumed.
Result<AwsCredentials> CredentialsOf(const AwsIdentity& identity, const RequestPolicy& policy,
                                     const std::string& ca_file);

}  // namespace hivemend
