#pragma once

#include <aws/s3/S3Client.h>
#include <aws/s3/model/HeadObjectResult.h>

#include "net/aws/aws_sdk.h"
#include "storage/s3/bucket_site.h"

namespace hivemend {

namespace s3 = Aws::S3::Model;
using S3Head = s3::HeadObjectResult;

/// Sends requests to one bucket, in whichever region it turns out to be. A path is a key with a slash before it.
class S3Bucket {
 public:
  static constexpr int kPreconditionFailed = 412;
  static constexpr int kNotImplemented = 501;

  enum class Kind : std::uint8_t {
    kRepeatable,
    kChange,  ///< It is sent again only if the store says that it did not make it.
  };

  S3Bucket(BucketSite site, AwsCredentials credentials, const RequestPolicy& policy, const std::string& ca_file,
           std::shared_ptr<RequestGate> gate);

  template <typename Request>
  Request AboutBucket() const {
    Request request = Request().WithBucket(site_.bucket);
    if (site_.requester_pays) request.SetAdditionalCustomHeaderValue("x-amz-request-payer", "requester");
    return request;
  }

  template <typename Request>
  Request About(const std::string& path) const {
    return AboutBucket<Request>().WithKey(path.substr(1));
  }

  /// `call` is given the client. HTTP's 404 fails as kAbsent.
  template <typename Call>
  auto Send(Kind kind, Call call, int* failed_with = nullptr) const {
    Result<std::remove_cvref_t<decltype(call(*client_).GetResult())>> answer;
    const Status sent =
        SendAny(kind, failed_with, [&](const Aws::S3::S3Client& client) -> std::optional<Aws::S3::S3Error> {
          auto outcome = call(client);
          if (!outcome.IsSuccess()) return outcome.GetError();
          answer = outcome.GetResultWithOwnership();
          return std::nullopt;
        });
    if (!sent) answer = std::unexpected(sent.error());
    return answer;
  }

  Result<std::optional<S3Head>> Look(const std::string& path) const;

  /// With the store, and the setting that named it. Keys are left out, so that equal causes are counted together.
  std::string Described(std::string_view cause) const;

  const std::string& name() const { return site_.bucket; }

  static std::string Range(std::int64_t offset, std::int64_t size) {
    return fmt::format("bytes={}-{}", offset, offset + size - 1);
  }

 private:
  using Attempt = std::function<std::optional<Aws::S3::S3Error>(const Aws::S3::S3Client&)>;

  Status SendAny(Kind kind, int* failed_with, const Attempt& attempt) const;

  /// The client for the region that a refusal has named or, with none, the latest.
  std::shared_ptr<const Aws::S3::S3Client> ClientFor(const std::string& region) const;

  BucketSite site_;
  AwsCredentials credentials_;
  std::shared_ptr<RequestGate> gate_;
  mutable std::mutex mutex_;
  mutable Aws::S3::S3ClientConfiguration configuration_{kWithoutInstanceMetadata};
  mutable std::shared_ptr<const Aws::S3::S3Client> client_;
};

}  // namespace hivemend
