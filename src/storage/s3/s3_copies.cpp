#include "storage/s3/s3_copies.h"

#include <aws/s3/model/AbortMultipartUploadRequest.h>
#include <aws/s3/model/CompleteMultipartUploadRequest.h>
#include <aws/s3/model/CopyObjectRequest.h>
#include <aws/s3/model/CreateMultipartUploadRequest.h>
#include <aws/s3/model/GetObjectAclRequest.h>
#include <aws/s3/model/GetObjectTaggingRequest.h>
#include <aws/s3/model/PutObjectRequest.h>
#include <aws/s3/model/UploadPartCopyRequest.h>
#include <aws/s3/model/UploadPartRequest.h>

#include <sstream>

#include "base/text.h"
#include "host/environment.h"

namespace hivemend {
namespace {

constexpr std::int64_t kMostParts = 10'000;
constexpr std::int64_t kUploadedAtOnce = 16 << 20;

/// S3 copies up to 5 GiB at once, but one request for so much would outlast a timeout. Tests make parts smaller.
std::int64_t PartSize() { return ParseInteger(Environment("HIVEMEND_S3_PART_SIZE")).value_or(std::int64_t{512} << 20); }

class ObjectMaker {
 public:
  explicit ObjectMaker(const S3Bucket& bucket) : bucket_(bucket) {}

  /// A copy would otherwise get the bucket's defaults.
  template <typename Request>
  Result<Request> KeepingSettings(const std::string& from, const S3Head& source, const std::string& to) const {
    auto request = bucket_.About<Request>(to);
    if (source.GetStorageClass() != s3::StorageClass::NOT_SET) request.SetStorageClass(source.GetStorageClass());
    if (source.GetServerSideEncryption() != s3::ServerSideEncryption::NOT_SET)
      request.SetServerSideEncryption(source.GetServerSideEncryption());
    if (!source.GetSSEKMSKeyId().empty()) request.SetSSEKMSKeyId(source.GetSSEKMSKeyId());
    int status = 0;
    const auto acl = bucket_.Send(
        S3Bucket::Kind::kRepeatable,
        [&](const auto& client) { return client.GetObjectAcl(bucket_.About<s3::GetObjectAclRequest>(from)); }, &status);
    if (!acl && status == S3Bucket::kNotImplemented) return request;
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

  Status CopyWhole(const std::string& from, const S3Head& source, const std::string& to) const {
    HM_ASSIGN(auto request, KeepingSettings<s3::CopyObjectRequest>(from, source, to));
    request.WithCopySource(bucket_.name() + from).SetCopySourceIfMatch(source.GetETag());
    HM_TRY(bucket_.Send(S3Bucket::Kind::kChange, [&](const auto& client) { return client.CopyObject(request); }));
    return {};
  }

  /// Only a whole copy brings along metadata and tags by itself.
  template <typename Request>
  Result<Request> KeepingAll(const std::string& from, const S3Head& source, const std::string& to) const {
    HM_ASSIGN(auto request, KeepingSettings<Request>(from, source, to));
    request.WithMetadata(source.GetMetadata()).SetContentType(source.GetContentType());
    if (!source.GetContentEncoding().empty()) request.SetContentEncoding(source.GetContentEncoding());
    HM_ASSIGN(const auto tags, bucket_.Send(S3Bucket::Kind::kRepeatable, [&](const auto& client) {
      return client.GetObjectTagging(bucket_.About<s3::GetObjectTaggingRequest>(from));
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
    HM_TRY(bucket_.Send(S3Bucket::Kind::kChange, [&](const auto& client) {
      return client.CompleteMultipartUpload(
          bucket_.About<s3::CompleteMultipartUploadRequest>(to).WithUploadId(part.upload).WithMultipartUpload(parts));
    }));
    return {};
  }

  Status InParts(const std::string& from, const S3Head& source, const std::string& to, std::int64_t size,
                 std::int64_t part_size, const PartSender& send) const {
    HM_ASSIGN(const auto request, KeepingAll<s3::CreateMultipartUploadRequest>(from, source, to));
    HM_ASSIGN(const auto begun, bucket_.Send(S3Bucket::Kind::kRepeatable, [&](const auto& client) {
      return client.CreateMultipartUpload(request);
    }));
    Status sent = SendParts(to, {.upload = begun.GetUploadId(), .size = part_size}, size, send);
    if (!sent)
      std::ignore = bucket_.Send(S3Bucket::Kind::kChange, [&](const auto& client) {
        return client.AbortMultipartUpload(
            bucket_.About<s3::AbortMultipartUploadRequest>(to).WithUploadId(begun.GetUploadId()));
      });
    return sent;
  }

  Status CopyInParts(const std::string& from, const S3Head& source, const std::string& to) const {
    return InParts(from, source, to, source.GetContentLength(), PartSize(), [&](const Part& part) {
      auto request = bucket_.About<s3::UploadPartCopyRequest>(to);
      request.WithUploadId(part.upload)
          .WithPartNumber(part.number)
          .WithCopySource(bucket_.name() + from)
          .WithCopySourceIfMatch(source.GetETag())
          .SetCopySourceRange(S3Bucket::Range(part.offset, part.size));
      return bucket_
          .Send(S3Bucket::Kind::kRepeatable, [&](const auto& client) { return client.UploadPartCopy(request); })
          .transform([](const auto& done) { return done.GetCopyPartResult().GetETag(); });
    });
  }

  /// The same bytes may be sent any number of times.
  template <typename Request, typename Call>
  Result<std::string> SendBytes(Request request, Result<std::string> bytes, Call call) const {
    if (!bytes) return bytes;
    const auto body = std::make_shared<std::stringstream>(*std::move(bytes));
    request.SetBody(body);
    const auto sent = bucket_.Send(S3Bucket::Kind::kRepeatable, [&](const auto& client) {
      body->clear();
      body->seekg(0);
      return call(client, request);
    });
    return sent.transform([](const auto& done) { return done.GetETag(); });
  }

  Status Upload(const std::string& like, const S3Head& model, const std::string& to, const NewFile& file) const {
    HM_ASSIGN(auto request, KeepingAll<s3::PutObjectRequest>(like, model, to));
    HM_TRY(SendBytes(std::move(request), file.Read(0, file.Size()),
                     [](const auto& client, const auto& each) { return client.PutObject(each); }));
    return {};
  }

  Status UploadInParts(const std::string& like, const S3Head& model, const std::string& to, const NewFile& file) const {
    return InParts(like, model, to, static_cast<std::int64_t>(file.Size()), kUploadedAtOnce, [&](const Part& part) {
      return SendBytes(bucket_.About<s3::UploadPartRequest>(to).WithUploadId(part.upload).WithPartNumber(part.number),
                       file.Read(static_cast<std::uint64_t>(part.offset), static_cast<std::uint64_t>(part.size)),
                       [](const auto& client, const auto& each) { return client.UploadPart(each); });
    });
  }

 private:
  const S3Bucket& bucket_;
};

}  // namespace

Status CopyS3Object(const S3Bucket& bucket, const std::string& from, const S3Head& source, const std::string& to) {
  const ObjectMaker maker(bucket);
  return source.GetContentLength() > PartSize() ? maker.CopyInParts(from, source, to)
                                                : maker.CopyWhole(from, source, to);
}

Status UploadS3Object(const S3Bucket& bucket, const std::string& like, const S3Head& model, const std::string& to,
                      const NewFile& file) {
  const ObjectMaker maker(bucket);
  return std::cmp_greater(file.Size(), kUploadedAtOnce) ? maker.UploadInParts(like, model, to, file)
                                                        : maker.Upload(like, model, to, file);
}

}  // namespace hivemend
