#include "storage/s3/s3_bucket.h"

#include <aws/s3/model/HeadObjectRequest.h>

namespace hivemend {
namespace {

/// S3 refuses a request that was signed for another region, and names the right one.
std::string RegionNamedBy(const Aws::S3::S3Error& error) {
  const int status = static_cast<int>(error.GetResponseCode());
  const auto header = error.GetResponseHeaders().find("x-amz-bucket-region");
  if (status < 300 || status > 400 || header == error.GetResponseHeaders().end()) return "";
  const bool is_name =
      std::ranges::all_of(header->second, [](char c) { return IsLetter(c) || IsDigit(c) || c == '-'; });
  return is_name ? header->second : "";
}

std::string CauseOf(const Aws::S3::S3Error& error, const std::string& bucket) {
  if (error.GetErrorType() == Aws::S3::S3Errors::NO_SUCH_BUCKET) return "it has no bucket " + bucket;
  if (error.GetErrorType() == Aws::S3::S3Errors::INVALID_OBJECT_STATE) return "the object is archived";
  if (error.GetExceptionName().empty())
    return fmt::format("{} (HTTP {})", error.GetMessage(), static_cast<int>(error.GetResponseCode()));
  // AWS's own words for a denial hold the key.
  return error.GetErrorType() == Aws::S3::S3Errors::ACCESS_DENIED
             ? "ACCESS_DENIED"
             : error.GetExceptionName() + ": " + error.GetMessage();
}

}  // namespace

S3Bucket::S3Bucket(BucketSite site, AwsCredentials credentials, const RequestPolicy& policy, const std::string& ca_file,
                   std::shared_ptr<RequestGate> gate)
    : site_(std::move(site)), credentials_(std::move(credentials)), gate_(std::move(gate)) {
  ConfigureAws(configuration_, policy, ca_file);
  configuration_.region = site_.region.empty() ? "us-east-1" : site_.region;
  configuration_.scheme = site_.tls ? Aws::Http::Scheme::HTTPS : Aws::Http::Scheme::HTTP;
  if (!site_.endpoint.empty()) configuration_.endpointOverride = (site_.tls ? "https://" : "http://") + site_.endpoint;
  configuration_.useVirtualAddressing = site_.virtual_hosts;
  configuration_.followRedirects = Aws::Client::FollowRedirectsPolicy::NEVER;
  configuration_.checksumConfig.requestChecksumCalculation = Aws::Client::RequestChecksumCalculation::WHEN_REQUIRED;
  configuration_.checksumConfig.responseChecksumValidation = Aws::Client::ResponseChecksumValidation::WHEN_REQUIRED;
}

std::shared_ptr<const Aws::S3::S3Client> S3Bucket::ClientFor(const std::string& region) const {
  const std::scoped_lock lock(mutex_);
  if (!region.empty() && std::exchange(configuration_.region, region) != region) client_.reset();
  if (!client_) client_ = std::make_shared<Aws::S3::S3Client>(credentials_, nullptr, configuration_);
  return client_;
}

std::string S3Bucket::Described(std::string_view cause) const {
  return fmt::format("S3 at {}: {} (from {})", site_.endpoint.empty() ? "AWS" : site_.endpoint, cause, site_.origin);
}

Status S3Bucket::SendAny(Kind kind, int* failed_with, const Attempt& attempt) const {
  Status answer;
  const Status ran = gate_->Run([&] -> TryOutcome {
    std::optional<Aws::S3::S3Error> error = attempt(*ClientFor(""));
    if (const std::string region = error ? RegionNamedBy(*error) : ""; !region.empty())
      error = attempt(*ClientFor(region));
    if (!error) return std::nullopt;
    const int status = static_cast<int>(error->GetResponseCode());
    const std::string why = Described(CauseOf(*error, site_.bucket));
    if (failed_with != nullptr) *failed_with = status;
    const bool throttled = status == 503 || status == 429;
    const bool refused = (status >= 300 && status < 500 && !throttled) || status == kNotImplemented;
    if (throttled || (!refused && kind == Kind::kRepeatable)) return TransientFailure{why, throttled};
    answer = Fail(status == 404 ? ErrorKind::kAbsent
                  : refused     ? ErrorKind::kInvalid
                                : ErrorKind::kUnreadable,
                  "{}", why);
    return std::nullopt;
  });
  return ran ? answer : Invalid("{}", ran.error().message);
}

Result<std::optional<S3Head>> S3Bucket::Look(const std::string& path) const {
  Result<S3Head> head = Send(
      Kind::kRepeatable, [&](const auto& s3) { return s3.HeadObject(About<Aws::S3::Model::HeadObjectRequest>(path)); });
  if (head) return *std::move(head);
  if (head.error().kind == ErrorKind::kAbsent) return std::nullopt;
  return std::unexpected(head.error());
}

}  // namespace hivemend
