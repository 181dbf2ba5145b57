#include "net/aws/aws_sdk.h"

#include <aws/core/Aws.h>
#include <aws/core/auth/AWSCredentialsProviderChain.h>
#include <aws/core/client/DefaultRetryStrategy.h>
#include <aws/core/config/ConfigAndCredentialsCacheManager.h>
#include <aws/identity-management/auth/STSAssumeRoleCredentialsProvider.h>
#include <aws/identity-management/auth/STSProfileCredentialsProvider.h>
#include <aws/sts/STSClient.h>
#include <aws/sts/model/AssumeRoleWithWebIdentityRequest.h>

#include "base/shut_down.h"
#include "base/text.h"
#include "host/environment.h"
#include "host/local_file.h"

namespace hivemend {
namespace {

class WebIdentityCredentials : public Aws::Auth::AWSCredentialsProvider {
 public:
  explicit WebIdentityCredentials(const Aws::STS::STSClientConfiguration& configuration)
      : sts_(std::make_shared<Aws::Auth::AnonymousAWSCredentialsProvider>(), nullptr, configuration) {}

  Aws::Auth::AWSCredentials GetAWSCredentials() override {
    const std::scoped_lock lock(mutex_);
    if (!held_.IsEmpty() && held_.GetExpiration() - Aws::Utils::DateTime::Now() > std::chrono::minutes(5)) return held_;
    const std::string session = Environment("AWS_ROLE_SESSION_NAME");
    // The file is replaced as its token ages.
    const auto assumed = sts_.AssumeRoleWithWebIdentity(
        Aws::STS::Model::AssumeRoleWithWebIdentityRequest()
            .WithRoleArn(Environment("AWS_ROLE_ARN"))
            .WithRoleSessionName(session.empty() ? "hivemend" : session)
            .WithWebIdentityToken(
                std::string(Trim(ReadTextFile(Environment("AWS_WEB_IDENTITY_TOKEN_FILE")).value_or("")))));
    const Aws::STS::Model::Credentials& fresh = assumed.GetResult().GetCredentials();
    if (assumed.IsSuccess())
      held_ = {fresh.GetAccessKeyId(), fresh.GetSecretAccessKey(), fresh.GetSessionToken(), fresh.GetExpiration()};
    return held_;
  }

 private:
  Aws::STS::STSClient sts_;
  std::mutex mutex_;
  Aws::Auth::AWSCredentials held_;
};

Result<AwsCredentials> Assumed(const AwsCredentials& credentials, const Aws::STS::STSClientConfiguration& sts,
                               const std::string& role) {
  if (!credentials->GetAWSCredentials().IsEmpty()) return credentials;
  return Fail(ErrorKind::kUnreadable, "STS at {} did not let this user assume the role {}",
              sts.endpointOverride.empty() ? "AWS" : sts.endpointOverride, role);
}

// For the two ways through STS, the library's chain has a client of its own, which obeys neither an endpoint's URL nor
// `--ca-file`.
Result<AwsCredentials> OwnCredentials(const AwsIdentity& identity, const Aws::STS::STSClientConfiguration& sts) {
  if (identity.is_anonymous) return std::make_shared<Aws::Auth::AnonymousAWSCredentialsProvider>();
  if (!identity.access_key.empty())
    return std::make_shared<Aws::Auth::SimpleAWSCredentialsProvider>(identity.access_key, identity.secret_key,
                                                                     identity.session_token);
  const bool has_keys = !Environment("AWS_ACCESS_KEY_ID").empty();
  const std::string name = Aws::Auth::GetConfigProfileName();
  const Aws::Config::Profile profile = Aws::Config::GetCachedConfigProfile(name);
  if (!has_keys && !profile.GetRoleArn().empty() && !profile.GetSourceProfile().empty()) {
    const auto client_for = [sts, kept = std::make_shared<std::unique_ptr<Aws::STS::STSClient>>()](
                                const Aws::Auth::AWSCredentials& source) {
      return (*kept = std::make_unique<Aws::STS::STSClient>(source, nullptr, sts)).get();
    };
    return Assumed(std::make_shared<Aws::Auth::STSProfileCredentialsProvider>(name, std::chrono::hours(1), client_for),
                   sts, profile.GetRoleArn());
  }
  if (!has_keys && Environment("AWS_PROFILE").empty() && !Environment("AWS_WEB_IDENTITY_TOKEN_FILE").empty())
    return Assumed(std::make_shared<WebIdentityCredentials>(sts), sts, Environment("AWS_ROLE_ARN"));
  return std::make_shared<Aws::Auth::DefaultAWSCredentialsProviderChain>();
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
  Aws::STS::STSClientConfiguration sts(kWithoutInstanceMetadata);
  ConfigureAws(sts, policy, ca_file);
  sts.retryStrategy = std::make_shared<Aws::Client::DefaultRetryStrategy>(policy.retries);
  if (!role.sts_region.empty()) sts.region = role.sts_region;
  for (const std::string& endpoint :
       {Environment("AWS_ENDPOINT_URL"), Environment("AWS_ENDPOINT_URL_STS"), role.sts_endpoint}) {
    if (!endpoint.empty()) sts.endpointOverride = endpoint;
  }
  HM_ASSIGN(AwsCredentials own, OwnCredentials(identity, sts));
  if (role.arn.empty()) return own;
  return Assumed(std::make_shared<Aws::Auth::STSAssumeRoleCredentialsProvider>(
                     role.arn, role.session, role.external_id, Aws::Auth::DEFAULT_CREDS_LOAD_FREQ_SECONDS,
                     std::make_shared<Aws::STS::STSClient>(own, nullptr, sts)),
                 sts, role.arn);
}

}  // namespace hivemend
