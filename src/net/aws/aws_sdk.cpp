#include "net/aws/aws_sdk.h"

#include <aws/core/Aws.h>
#include <aws/core/auth/AWSCredentialsProviderChain.h>
#include <aws/core/client/DefaultRetryStrategy.h>
#include <aws/identity-management/auth/STSAssumeRoleCredentialsProvider.h>
#include <aws/sts/STSClient.h>

#include "base/shut_down.h"

namespace hivemend {
namespace {

AwsCredentials OwnCredentials(const AwsIdentity& identity) {
  if (identity.is_anonymous) return std::make_shared<Aws::Auth::AnonymousAWSCredentialsProvider>();
  if (identity.access_key.empty()) return std::make_shared<Aws::Auth::DefaultAWSCredentialsProviderChain>();
  return std::make_shared<Aws::Auth::SimpleAWSCredentialsProvider>(identity.access_key, identity.secret_key,
                                                                   identity.session_token);
}

}  // namespace

void StartAws() {
  static std::once_flag once;
  std::call_once(once, [] {
    static Aws::SDKOptions options;
    options.httpOptions.compliantRfc3986Encoding = true;
    Aws::InitAPI(options);
    AtShutDown([] { Aws::ShutdownAPI(options); });
  });
}

void ConfigureAws(Aws::Client::ClientConfiguration& configuration, const RequestPolicy& policy,
                  const std::string& ca_file) {
  configuration.caFile = ca_file;
  configuration.connectTimeoutMs = policy.ConnectSeconds() * 1000L;
  configuration.requestTimeoutMs = policy.timeout_seconds * 1000L;
  configuration.maxConnections = static_cast<unsigned>(policy.max_requests);
  configuration.retryStrategy = std::make_shared<Aws::Client::DefaultRetryStrategy>(0);
}

Result<AwsCredentials> CredentialsOf(const AwsIdentity& identity, const RequestPolicy& policy,
                                     const std::string& ca_file) {
  const AwsIdentity::Role& role = identity.role;
  if (role.arn.empty()) return OwnCredentials(identity);
  Aws::STS::STSClientConfiguration configuration(kWithoutInstanceMetadata);
  ConfigureAws(configuration, policy, ca_file);
  configuration.retryStrategy = std::make_shared<Aws::Client::DefaultRetryStrategy>(policy.retries);
  if (!role.sts_region.empty()) configuration.region = role.sts_region;
  configuration.endpointOverride = role.sts_endpoint;
  const AwsCredentials assumed = std::make_shared<Aws::Auth::STSAssumeRoleCredentialsProvider>(
      role.arn, role.session, role.external_id, Aws::Auth::DEFAULT_CREDS_LOAD_FREQ_SECONDS,
      std::make_shared<Aws::STS::STSClient>(OwnCredentials(identity), nullptr, configuration));
  if (!assumed->GetAWSCredentials().IsEmpty()) return assumed;
  return Fail(ErrorKind::kUnreadable, "STS at {} did not let this user assume the role {}",
              role.sts_endpoint.empty() ? "AWS" : role.sts_endpoint, role.arn);
}

}  // namespace hivemend
