#include "storage/s3/s3_objects.h"

#include <aws/core/auth/AWSCredentialsProviderChain.h>
#include <aws/core/client/DefaultRetryStrategy.h>
#include <aws/s3/S3Client.h>
#include <aws/s3/model/AbortMultipartUploadRequest.h>
#include <aws/s3/model/CompleteMultipartUploadRequest.h>
#include <aws/s3/model/CopyObjectRequest.h>
#include <aws/s3/model/CreateMultipartUploadRequest.h>
#include <aws/s3/model/DeleteObjectRequest.h>
#include <aws/s3/model/GetBucketVersioningRequest.h>
#include <aws/s3/model/GetObjectAclRequest.h>
#include <aws/s3/model/GetObjectRequest.h>
#include <aws/s3/model/GetObjectTaggingRequest.h>
#include <aws/s3/model/HeadObjectRequest.h>
#include <aws/s3/model/ListObjectsV2Request.h>
#include <aws/s3/model/PutObjectRequest.h>
#include <aws/s3/model/UploadPartCopyRequest.h>
#include <aws/s3/model/UploadPartRequest.h>

#include <algorithm>
#include <sstream>

#include "base/text.h"
#include "host/environment.h"
#include "storage/new_file.h"

namespace hivemend {
namespace {

namespace s3 = Aws::S3::Model;
using ObjectHead = s3::HeadObjectResult;

constexpr int kPreconditionFailed = 412;
constexpr int kNotImplemented = 501;
constexpr std::int64_t kMostParts = 10'000;
constexpr std::int64_t kUploadedAtOnce = 16 << 20;

/// S3 copies up to 5 GiB at once, but one request for so much would outlast a timeout. Tests make parts smaller.
std::int64_t PartSize() { return ParseInteger(Environment("HIVEMEND_S3_PART_SIZE")).value_or(std::int64_t{512} << 20); }

/// The requests to one bucket. A path is a key with a slash before it.
class Bucket {
 public:
  Bucket(const BucketSite& site, const Aws::S3::S3ClientConfiguration& configuration, const RequestPolicy& policy)
      : name_(site.bucket), client_(CredentialsOf(site), nullptr, configuration), gate_(policy) {}

  template <typename Request>
  Request About(const std::string& path) const {
    return Request().WithBucket(name_).WithKey(path.substr(1));
  }

  std::string AsSource(const std::string& path) const { return name_ + path; }
  const std::string& name() const { return name_; }
  const Aws::S3::S3Client& client() const { return client_; }

  /// A change is sent again only if the store says that it did not make it.
  template <typename Call>
  auto Send(const std::string& path, bool changes, Call call, int* failed_with = nullptr) const {
    using Answer = std::remove_cvref_t<decltype(call().GetResult())>;
    Result<Answer> answer;
    const Status ran = gate_.Run([&] -> TryOutcome {
      const auto outcome = call();
      if (outcome.IsSuccess()) {
        answer = outcome.GetResult();
        return std::nullopt;
      }
      const int status = static_cast<int>(outcome.GetError().GetResponseCode());
      const std::string why = fmt::format("S3, for {}: {} {} (HTTP {})", path, outcome.GetError().GetExceptionName(),
                                          outcome.GetError().GetMessage(), status);
      if (failed_with != nullptr) *failed_with = status;
      const bool throttled = status == 503 || status == 429;
      const bool refused = (status >= 300 && status < 500 && !throttled) || status == kNotImplemented;
      if (throttled || (!refused && !changes)) return TransientFailure{why, throttled};
      answer = Fail(status == 404 ? ErrorKind::kAbsent
                    : refused     ? ErrorKind::kInvalid
                                  : ErrorKind::kUnreadable,
                    "{}", why);
      return std::nullopt;
    });
    return ran ? answer : Invalid("{}", ran.error().message);
  }

  Result<std::optional<ObjectHead>> Look(const std::string& path) const {
    Result<ObjectHead> head = Send(path, false, [&] { return client_.HeadObject(About<s3::HeadObjectRequest>(path)); });
    if (head) return *std::move(head);
    if (head.error().kind == ErrorKind::kAbsent) return std::nullopt;
    return std::unexpected(head.error());
  }

  static std::string Range(std::int64_t offset, std::int64_t size) {
    return fmt::format("bytes={}-{}", offset, offset + size - 1);
  }

 private:
  static std::shared_ptr<Aws::Auth::AWSCredentialsProvider> CredentialsOf(const BucketSite& site) {
    if (site.access_key.empty()) return std::make_shared<Aws::Auth::DefaultAWSCredentialsProviderChain>();
    return std::make_shared<Aws::Auth::SimpleAWSCredentialsProvider>(site.access_key, site.secret_key,
                                                                     site.session_token);
  }

  std::string name_;
  Aws::S3::S3Client client_;
  mutable RequestGate gate_;
};

class S3Keys : public BucketKeys {
 public:
  S3Keys(const BucketSite& site, const Aws::S3::S3ClientConfiguration& configuration, const RequestPolicy& policy)
      : bucket_(site, configuration, policy), client_(bucket_.client()) {}

  Result<std::optional<InventoryItem>> Head(const std::string& path) const override {
    HM_ASSIGN(const std::optional<ObjectHead> head, bucket_.Look(path));
    if (!head) return std::nullopt;
    return InventoryItem{"", static_cast<std::uint64_t>(head->GetContentLength()), head->GetLastModified().Seconds(),
                         head->GetETag()};
  }

  Result<Inventory> ListBelow(const std::string& path) const override {
    Inventory inventory;
    auto request = s3::ListObjectsV2Request().WithBucket(bucket_.name()).WithPrefix((path + "/").substr(1));
    for (bool more = true; more;) {
      HM_ASSIGN(const auto page, bucket_.Send(path, false, [&] { return bucket_.client().ListObjectsV2(request); }));
      for (const s3::Object& object : page.GetContents())
        inventory.push_back({("/" + object.GetKey()).substr(path.size()), static_cast<std::uint64_t>(object.GetSize()),
                             object.GetLastModified().Seconds(), object.GetETag()});
      more = page.GetIsTruncated();
      if (more && Contains({"", request.GetContinuationToken()}, page.GetNextContinuationToken()))
        return Fail(ErrorKind::kUnreadable, "its listing does not end");
      request.SetContinuationToken(page.GetNextContinuationToken());
    }
    return inventory;
  }

  Result<std::string> Read(const std::string& path, std::uint64_t offset, std::uint64_t size) const override {
    const std::string range = Bucket::Range(static_cast<std::int64_t>(offset), static_cast<std::int64_t>(size));
    return bucket_.Send(path, false, [&] -> Aws::Utils::Outcome<std::string, Aws::S3::S3Error> {
      const s3::GetObjectOutcome got = client_.GetObject(bucket_.About<s3::GetObjectRequest>(path).WithRange(range));
      if (!got.IsSuccess()) return got.GetError();
      return std::string(std::istreambuf_iterator(got.GetResult().GetBody()), {});
    });
  }

  Status Copy(const std::string& from, const std::string& version, const std::string& to) const override {
    HM_ASSIGN(const std::optional<ObjectHead> source, bucket_.Look(from));
    if (!source || source->GetETag() != version) return Invalid("{} was written while it was copied, and stays", from);
    return source->GetContentLength() > PartSize() ? CopyInParts(from, *source, to) : CopyWhole(from, *source, to);
  }

  Result<std::unique_ptr<NewFile>> Create(const std::string& path, const std::string& like) const override {
    HM_ASSIGN(const std::optional<ObjectHead> model, bucket_.Look(like));
    if (!model) return Invalid("{} is gone", like);
    HM_ASSIGN(Spool spool, Spool::Temporary());
    return std::make_unique<NewFile>(std::move(spool), [=, this, head = *model](const NewFile& file) {
      return std::cmp_greater(file.Size(), kUploadedAtOnce) ? UploadInParts(like, head, path, file)
                                                            : Upload(like, head, path, file);
    });
  }

  Status Delete(const std::string& path) const override {
    const auto removed =
        bucket_.Send(path, true, [&] { return client_.DeleteObject(bucket_.About<s3::DeleteObjectRequest>(path)); });
    return removed || removed.error().kind == ErrorKind::kAbsent ? Status() : std::unexpected(removed.error());
  }

  Result<Deletion> DeleteIfVersion(const std::string& path, const std::string& version) const override {
    int status = 0;
    const auto removed = bucket_.Send(
        path, true,
        [&] { return client_.DeleteObject(bucket_.About<s3::DeleteObjectRequest>(path).WithIfMatch(version)); },
        &status);
    if (removed || removed.error().kind == ErrorKind::kAbsent) return Deletion::kDone;
    if (status == kPreconditionFailed) return Deletion::kOtherVersion;
    if (status == kNotImplemented) return Deletion::kConditionUnsupported;
    return std::unexpected(removed.error());
  }

  bool KeepsVersions() const override {
    const auto versioning = bucket_.Send("/", false, [&] {
      return client_.GetBucketVersioning(s3::GetBucketVersioningRequest().WithBucket(bucket_.name()));
    });
    return versioning && versioning->GetStatus() == s3::BucketVersioningStatus::Enabled;
  }

 private:
  /// A copy would otherwise get the bucket's defaults.
  template <typename Request>
  Result<Request> KeepingSettings(const std::string& from, const ObjectHead& source, const std::string& to) const {
    auto request = bucket_.About<Request>(to);
    if (source.GetStorageClass() != s3::StorageClass::NOT_SET) request.SetStorageClass(source.GetStorageClass());
    if (source.GetServerSideEncryption() != s3::ServerSideEncryption::NOT_SET)
      request.SetServerSideEncryption(source.GetServerSideEncryption());
    if (!source.GetSSEKMSKeyId().empty()) request.SetSSEKMSKeyId(source.GetSSEKMSKeyId());
    int status = 0;
    const auto acl = bucket_.Send(
        from, false, [&] { return client_.GetObjectAcl(bucket_.About<s3::GetObjectAclRequest>(from)); }, &status);
    if (!acl && status == kNotImplemented) return request;
    if (!acl) return Within("its ACL must move with it", acl.error());
    // The owner's own grant alone is the default, and all that a bucket without ACLs shows or takes.
    if (acl->GetGrants().size() <= 1) return request;
    std::map<s3::Permission, Strings> grantees;
    for (const s3::Grant& grant : acl->GetGrants()) {
      const s3::Grantee& who = grant.GetGrantee();
      grantees[grant.GetPermission()].push_back(who.GetURI().empty() ? fmt::format("id=\"{}\"", who.GetID())
                                                                     : fmt::format("uri=\"{}\"", who.GetURI()));
    }
    for (const auto& [permission, list] : grantees) {
      if (permission == s3::Permission::FULL_CONTROL) request.SetGrantFullControl(Join(list, ", "));
      if (permission == s3::Permission::READ) request.SetGrantRead(Join(list, ", "));
      if (permission == s3::Permission::READ_ACP) request.SetGrantReadACP(Join(list, ", "));
      if (permission == s3::Permission::WRITE_ACP) request.SetGrantWriteACP(Join(list, ", "));
    }
    return request;
  }

  Status CopyWhole(const std::string& from, const ObjectHead& source, const std::string& to) const {
    HM_ASSIGN(auto request, KeepingSettings<s3::CopyObjectRequest>(from, source, to));
    request.WithCopySource(bucket_.AsSource(from)).SetCopySourceIfMatch(source.GetETag());
    HM_TRY(bucket_.Send(from, true, [&] { return client_.CopyObject(request); }));
    return {};
  }

  /// Only a whole copy brings along metadata and tags by itself.
  template <typename Request>
  Result<Request> KeepingAll(const std::string& from, const ObjectHead& source, const std::string& to) const {
    HM_ASSIGN(auto request, KeepingSettings<Request>(from, source, to));
    request.WithMetadata(source.GetMetadata()).SetContentType(source.GetContentType());
    if (!source.GetContentEncoding().empty()) request.SetContentEncoding(source.GetContentEncoding());
    HM_ASSIGN(const auto tags, bucket_.Send(from, false, [&] {
      return client_.GetObjectTagging(bucket_.About<s3::GetObjectTaggingRequest>(from));
    }));
    Strings pairs;
    for (const s3::Tag& tag : tags.GetTagSet())
      pairs.push_back(PercentEncoded(tag.GetKey()) + "=" + PercentEncoded(tag.GetValue()));
    if (!pairs.empty()) request.SetTagging(Join(pairs, "&"));
    return request;
  }

  struct Part {
    std::string upload;
    int number = 0;
    std::int64_t offset = 0;
    std::int64_t size = 0;
  };
  /// Gives the part's ETag.
  using PartSender = std::function<Result<std::string>(const Part&)>;

  Status SendParts(const std::string& to, Part part, std::int64_t size, const PartSender& send) const {
    const std::int64_t part_size = std::max(part.size, size / kMostParts + 1);
    s3::CompletedMultipartUpload parts;
    for (part.number = 1; part.offset < size; ++part.number, part.offset += part_size) {
      part.size = std::min(part_size, size - part.offset);
      HM_ASSIGN(const std::string tag, send(part));
      parts.AddParts(s3::CompletedPart().WithPartNumber(part.number).WithETag(tag));
    }
    HM_TRY(bucket_.Send(to, true, [&] {
      return client_.CompleteMultipartUpload(
          bucket_.About<s3::CompleteMultipartUploadRequest>(to).WithUploadId(part.upload).WithMultipartUpload(parts));
    }));
    return {};
  }

  Status InParts(const std::string& from, const ObjectHead& source, const std::string& to, std::int64_t size,
                 std::int64_t part_size, const PartSender& send) const {
    HM_ASSIGN(const auto request, KeepingAll<s3::CreateMultipartUploadRequest>(from, source, to));
    HM_ASSIGN(const auto begun, bucket_.Send(to, false, [&] { return client_.CreateMultipartUpload(request); }));
    Status sent = SendParts(to, {.upload = begun.GetUploadId(), .size = part_size}, size, send);
    if (!sent)
      std::ignore = client_.AbortMultipartUpload(
          bucket_.About<s3::AbortMultipartUploadRequest>(to).WithUploadId(begun.GetUploadId()));
    return sent;
  }

  Status CopyInParts(const std::string& from, const ObjectHead& source, const std::string& to) const {
    return InParts(from, source, to, source.GetContentLength(), PartSize(), [&](const Part& part) {
      auto request = bucket_.About<s3::UploadPartCopyRequest>(to);
      request.WithUploadId(part.upload)
          .WithPartNumber(part.number)
          .WithCopySource(bucket_.AsSource(from))
          .WithCopySourceIfMatch(source.GetETag())
          .SetCopySourceRange(Bucket::Range(part.offset, part.size));
      return bucket_.Send(from, false, [&] { return client_.UploadPartCopy(request); }).transform([](const auto& done) {
        return done.GetCopyPartResult().GetETag();
      });
    });
  }

  /// The same bytes may be sent any number of times.
  template <typename Request, typename Call>
  Result<std::string> SendBytes(const std::string& to, Request request, Result<std::string> bytes, Call call) const {
    if (!bytes) return bytes;
    const auto body = std::make_shared<std::stringstream>(*std::move(bytes));
    request.SetBody(body);
    const auto sent = bucket_.Send(to, false, [&] {
      body->clear();
      body->seekg(0);
      return call(request);
    });
    return sent.transform([](const auto& done) { return done.GetETag(); });
  }

  Status Upload(const std::string& like, const ObjectHead& model, const std::string& to, const NewFile& file) const {
    HM_ASSIGN(auto request, KeepingAll<s3::PutObjectRequest>(like, model, to));
    HM_TRY(SendBytes(to, std::move(request), file.Read(0, file.Size()),
                     [&](const auto& each) { return client_.PutObject(each); }));
    return {};
  }

  Status UploadInParts(const std::string& like, const ObjectHead& model, const std::string& to,
                       const NewFile& file) const {
    return InParts(like, model, to, static_cast<std::int64_t>(file.Size()), kUploadedAtOnce, [&](const Part& part) {
      return SendBytes(to,
                       bucket_.About<s3::UploadPartRequest>(to).WithUploadId(part.upload).WithPartNumber(part.number),
                       file.Read(static_cast<std::uint64_t>(part.offset), static_cast<std::uint64_t>(part.size)),
                       [&](const auto& each) { return client_.UploadPart(each); });
    });
  }

  Bucket bucket_;
  const Aws::S3::S3Client& client_;
};

}  // namespace

std::unique_ptr<BucketKeys> MakeS3Keys(const BucketSite& site, const RequestPolicy& policy,
                                       const std::string& ca_file) {
  Aws::S3::S3ClientConfiguration configuration(Aws::Client::ClientConfigurationInitValues{.shouldDisableIMDS = true});
  configuration.region = site.region;
  configuration.scheme = site.tls ? Aws::Http::Scheme::HTTPS : Aws::Http::Scheme::HTTP;
  if (!site.endpoint.empty()) configuration.endpointOverride = (site.tls ? "https://" : "http://") + site.endpoint;
  configuration.useVirtualAddressing = site.endpoint.empty() || site.virtual_hosts;
  configuration.caFile = ca_file;
  configuration.connectTimeoutMs = policy.ConnectSeconds() * 1000L;
  configuration.requestTimeoutMs = policy.timeout_seconds * 1000L;
  configuration.maxConnections = static_cast<unsigned>(policy.max_requests);
  configuration.retryStrategy = std::make_shared<Aws::Client::DefaultRetryStrategy>(0);
  configuration.checksumConfig.requestChecksumCalculation = Aws::Client::RequestChecksumCalculation::WHEN_REQUIRED;
  configuration.checksumConfig.responseChecksumValidation = Aws::Client::ResponseChecksumValidation::WHEN_REQUIRED;
  return std::make_unique<S3Keys>(site, configuration, policy);
}

}  // namespace hivemend
