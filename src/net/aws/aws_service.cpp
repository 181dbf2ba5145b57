#include "net/aws/aws_service.h"

#include <aws/core/auth/signer/AWSAuthV4Signer.h>
#include <aws/core/http/HttpClient.h>
#include <aws/core/http/HttpClientFactory.h>
#include <aws/core/http/HttpResponse.h>

#include <sstream>

#include "net/aws/aws_sdk.h"

namespace hivemend {
namespace {

class SignedService : public AwsService {
 public:
  SignedService(const AwsServiceAddress& address, const AwsCredentials& credentials,
                const Aws::Client::ClientConfiguration& configuration)
      : url_(address.url),
        signer_(credentials, address.name.c_str(), address.region),
        http_(Aws::Http::CreateHttpClient(configuration)) {}

  Result<HttpResponse> Post(const std::string& target, const std::string& json) const override {
    const std::shared_ptr<Aws::Http::HttpRequest> request = Aws::Http::CreateHttpRequest(
        url_, Aws::Http::HttpMethod::HTTP_POST, Aws::Utils::Stream::DefaultResponseStreamFactoryMethod);
    request->SetHeaderValue("x-amz-target", target);
    request->SetContentType("application/x-amz-json-1.1");
    request->SetContentLength(std::to_string(json.size()));
    request->SetUserAgent("hivemend");
    request->AddContentBody(std::make_shared<std::stringstream>(json));
    if (!signer_.SignRequest(*request)) return Fail(ErrorKind::kNotSent, "the request could not be signed");
    const std::shared_ptr<Aws::Http::HttpResponse> response = http_->MakeRequest(request);
    if (response->HasClientError()) {
      const std::string& why = response->GetClientErrorMessage();
      // The library gives curl's code only in its text. These two are for a name that is unknown and a closed port.
      const bool is_unsent = why.starts_with("curlCode: 6,") || why.starts_with("curlCode: 7,");
      return Fail(is_unsent ? ErrorKind::kNotSent : ErrorKind::kUnreadable, "{}", why);
    }
    std::ostringstream body;
    body << response->GetResponseBody().rdbuf();
    return HttpResponse{static_cast<int>(response->GetResponseCode()), std::move(body).str()};
  }

 private:
  std::string url_;
  Aws::Client::AWSAuthV4Signer signer_;
  std::shared_ptr<Aws::Http::HttpClient> http_;
};

Result<std::unique_ptr<AwsService>> MakeSignedService(const AwsServiceAddress& address, const AwsIdentity& identity,
                                                      const RequestPolicy& policy, const std::string& ca_file) {
  StartAws();
  HM_ASSIGN(const AwsCredentials credentials, CredentialsOf(identity, policy, ca_file));
  if (credentials->GetAWSCredentials().IsEmpty())
    return Invalid(
        "no AWS credentials were found; set AWS_PROFILE or AWS_ACCESS_KEY_ID or, for the role of this instance, "
        "AWS_EC2_METADATA_DISABLED=false");
  Aws::Client::ClientConfiguration configuration(kWithoutInstanceMetadata);
  ConfigureAws(configuration, policy, ca_file);
  configuration.followRedirects = Aws::Client::FollowRedirectsPolicy::NEVER;
  return std::make_unique<SignedService>(address, credentials, configuration);
}

}  // namespace

HM_EXPORT(AwsModule, aws){MakeSignedService};

}  // namespace hivemend
