#include "storage/azure/azure_container.h"

#include <azure/core/http/curl_transport.hpp>
#include <azure/identity.hpp>

#include "site/trust_store.h"

namespace hivemend {
namespace {

namespace identity = Azure::Identity;

std::shared_ptr<Azure::Core::Credentials::TokenCredential> TokenSource(
    const AzureSite& site, const Azure::Core::Http::Policies::TransportOptions& transport) {
  if (site.login == AzureSite::Login::kManagedIdentity) {
    Azure::Core::Credentials::TokenCredentialOptions options;
    options.Transport = transport;
    return std::make_shared<identity::ManagedIdentityCredential>(site.client, options);
  }
  if (site.login == AzureSite::Login::kClientSecret) {
    identity::ClientSecretCredentialOptions options;
    options.Transport = transport;
    options.AuthorityHost = site.authority;
    options.Retry.MaxRetries = 0;
    return std::make_shared<identity::ClientSecretCredential>(site.tenant, site.client, site.secret, options);
  }
  // What the site leaves out comes from Azure's own variables.
  identity::WorkloadIdentityCredentialOptions options;
  options.Transport = transport;
  if (!site.authority.empty()) options.AuthorityHost = site.authority;
  if (!site.tenant.empty()) options.TenantId = site.tenant;
  if (!site.client.empty()) options.ClientId = site.client;
  if (!site.secret.empty()) options.TokenFilePath = site.secret;
  return std::make_shared<identity::WorkloadIdentityCredential>(options);
}

blobs::BlobContainerClient ClientOf(const AzureSite& site, const blobs::BlobClientOptions& options) {
  if (site.login == AzureSite::Login::kSignature)
    return blobs::BlobContainerClient(site.url + "?" + site.secret, options);
  if (site.login != AzureSite::Login::kKey)
    return blobs::BlobContainerClient(site.url, TokenSource(site, options.Transport), options);
  return blobs::BlobContainerClient(
      site.url, std::make_shared<Azure::Storage::StorageSharedKeyCredential>(site.account, site.secret), options);
}

std::string Described(const AzureSite& site, std::string_view cause) {
  return fmt::format("Azure at {}: {} (from {})", site.url, cause.substr(0, cause.find('\n')), site.origin);
}

}  // namespace

Result<AzureContainer> AzureContainer::Connect(const AzureSite& site, const Access& access,
                                               std::shared_ptr<RequestGate> gate) {
  Azure::Core::Http::CurlTransportOptions transport;
  HM_ASSIGN(transport.CAInfo, TrustedAuthorities(access));
  transport.NoSignal = true;
  transport.ConnectionTimeout = std::chrono::seconds(access.policy.ConnectSeconds());
  blobs::BlobClientOptions options;
  options.Transport.Transport = std::make_shared<Azure::Core::Http::CurlTransport>(transport);
  options.Retry.MaxRetries = 0;
  try {
    return AzureContainer(site, ClientOf(site, options), access.policy, std::move(gate));
  } catch (const std::exception& error) {
    return Invalid("{}", Described(site, error.what()));
  }
}

Status AzureContainer::Send(Kind kind, const Request& request, std::size_t bytes, int* failed_with) const {
  // The library knows only a deadline for the whole request.
  constexpr std::size_t kSlowestBytesPerSecond = 256 << 10;
  const std::chrono::seconds patience(policy_.timeout_seconds + static_cast<int>(bytes / kSlowestBytesPerSecond));
  Status answer;
  const Status ran = gate_->Run([&] -> TryOutcome {
    std::string why;
    try {
      request(Azure::Core::Context(std::chrono::system_clock::now() + patience));
      return std::nullopt;
    } catch (const Azure::Storage::StorageException& error) {
      const int status = static_cast<int>(error.StatusCode);
      why = Described(site_, fmt::format("{} (HTTP {})", error.ErrorCode, status));
      if (failed_with != nullptr) *failed_with = status;
      if (status == 503 || status == 429) return TransientFailure{why, true};
      if (status < 500)
        answer =
            Fail(status == 404 && error.ErrorCode != "ContainerNotFound" ? ErrorKind::kAbsent : ErrorKind::kInvalid,
                 "{}", why);
    } catch (const Azure::Core::Credentials::AuthenticationException& error) {
      return TransientFailure{Described(site_, error.what())};
    } catch (const Azure::Core::OperationCancelledException&) {
      why = Described(site_, NoAnswerFor(patience.count()));
    } catch (const std::exception& error) {
      why = Described(site_, error.what());
    }
    if (answer && kind == Kind::kRepeatable) return TransientFailure{why};
    if (answer) answer = Fail(ErrorKind::kUnreadable, "{}", why);
    return std::nullopt;
  });
  return ran ? answer : Invalid("{}", ran.error().message);
}

}  // namespace hivemend
