#include "storage/s3/s3_client.h"

#include <aws/s3/model/DeleteObjectRequest.h>
#include <aws/s3/model/GetBucketVersioningRequest.h>
#include <aws/s3/model/GetObjectRequest.h>
#include <aws/s3/model/ListObjectsV2Request.h>

#include "site/trust_store.h"
#include "storage/s3/s3_copies.h"

namespace hivemend {
namespace {

template <typename StorageClass>
bool IsArchive(StorageClass storage) {
  return storage == StorageClass::GLACIER || storage == StorageClass::DEEP_ARCHIVE;
}

class S3BucketClient : public BucketClient {
 public:
  explicit S3BucketClient(std::unique_ptr<S3Bucket> bucket) : bucket_(std::move(bucket)) {}

  Status List(const std::string& path, Reach reach, const Visitor& visit) const override {
    auto request = bucket_->AboutBucket<s3::ListObjectsV2Request>().WithPrefix((path + "/").substr(1));
    if (reach == Reach::kLevel) request.SetDelimiter("/");
    if (reach == Reach::kFirst) request.SetMaxKeys(1);
    while (true) {
      const auto page =
          bucket_->Send(S3Bucket::Kind::kRepeatable, [&](const auto& client) { return client.ListObjectsV2(request); });
      if (!page) return Invalid("{}", page.error().message);
      for (const s3::Object& object : page->GetContents())
        visit({.suffix = ("/" + object.GetKey()).substr(path.size()),
               .size = static_cast<std::uint64_t>(object.GetSize()),
               .modified = object.GetLastModified().Seconds(),
               .version = object.GetETag(),
               .is_archived = IsArchive(object.GetStorageClass())});
      for (const s3::CommonPrefix& directory : page->GetCommonPrefixes())
        visit({("/" + directory.GetPrefix()).substr(path.size())});
      if (!page->GetIsTruncated() || (reach == Reach::kFirst && !page->GetContents().empty())) return {};
      if (Contains({"", request.GetContinuationToken()}, page->GetNextContinuationToken()))
        return Invalid("{}", bucket_->Described("its listing does not end"));
      request.SetContinuationToken(page->GetNextContinuationToken());
    }
  }

  Result<std::optional<InventoryItem>> Head(const std::string& path) const override {
    HM_ASSIGN(const std::optional<S3Head> head, bucket_->Look(path));
    if (!head) return std::nullopt;
    return InventoryItem{.size = static_cast<std::uint64_t>(head->GetContentLength()),
                         .modified = head->GetLastModified().Seconds(),
                         .version = head->GetETag(),
                         .is_archived = IsArchive(head->GetStorageClass())};
  }

  Status Read(const std::string& path, std::uint64_t offset, std::size_t size, char* buffer) const override {
    const auto length = static_cast<std::int64_t>(size);
    const auto request = bucket_->About<s3::GetObjectRequest>(path).WithRange(
        S3Bucket::Range(static_cast<std::int64_t>(offset), length));
    HM_ASSIGN(const auto got, bucket_->Send(S3Bucket::Kind::kRepeatable,
                                            [&](const auto& client) { return client.GetObject(request); }));
    if (got.GetContentLength() != length || !got.GetBody().read(buffer, length)) return Invalid(kChangedWhileRead);
    return {};
  }

  Status Copy(const std::string& from, const std::string& version, const std::string& to) const override {
    HM_ASSIGN(const std::optional<S3Head> source, bucket_->Look(from));
    if (!source || source->GetETag() != version) return Invalid("{} was written while it was copied, and stays", from);
    return Of(from, CopyS3Object(*bucket_, from, *source, to));
  }

  Result<std::unique_ptr<NewFile>> Create(const std::string& path, const std::string& like) const override {
    HM_ASSIGN(const std::optional<S3Head> model, bucket_->Look(like));
    if (!model) return Invalid("{} is gone", like);
    HM_ASSIGN(Spool spool, Spool::Temporary());
    return std::make_unique<NewFile>(std::move(spool), [=, this, head = *model](const NewFile& file) {
      return Of(path, UploadS3Object(*bucket_, like, head, path, file));
    });
  }

  Status Delete(const std::string& path) const override {
    return DeleteIfVersion(path, "").transform([](Deletion) {});
  }

  Result<Deletion> DeleteIfVersion(const std::string& path, const std::string& version) const override {
    auto request = bucket_->About<s3::DeleteObjectRequest>(path);
    if (!version.empty()) request.SetIfMatch(version);
    int status = 0;
    const auto removed = bucket_->Send(
        S3Bucket::Kind::kChange, [&](const auto& client) { return client.DeleteObject(request); }, &status);
    if (removed || removed.error().kind == ErrorKind::kAbsent) return Deletion::kDone;
    if (!version.empty() && status == S3Bucket::kPreconditionFailed) return Deletion::kOtherVersion;
    if (!version.empty() && status == S3Bucket::kNotImplemented) return Deletion::kConditionUnsupported;
    return Within(path, removed.error());
  }

  std::optional<bool> KeepsVersions() const override {
    const auto versioning = bucket_->Send(S3Bucket::Kind::kRepeatable, [&](const auto& client) {
      return client.GetBucketVersioning(bucket_->AboutBucket<s3::GetBucketVersioningRequest>());
    });
    // While it is suspended, the objects from before are still kept.
    if (!versioning || versioning->GetStatus() == s3::BucketVersioningStatus::Suspended) return std::nullopt;
    return versioning->GetStatus() == s3::BucketVersioningStatus::Enabled;
  }

 private:
  static Status Of(const std::string& path, const Status& status) {
    return status ? status : Within(path, status.error());
  }

  std::unique_ptr<S3Bucket> bucket_;
};

Result<std::unique_ptr<BucketClient>> MakeS3Client(const BucketSite& site, const Access& access,
                                                   std::shared_ptr<RequestGate> gate) {
  StartAws();
  HM_ASSIGN(const std::string ca_file, TrustedAuthorities(access));
  HM_ASSIGN(AwsCredentials credentials, CredentialsOf(site.identity, access.policy, ca_file));
  return std::make_unique<S3BucketClient>(
      std::make_unique<S3Bucket>(site, std::move(credentials), access.policy, ca_file, std::move(gate)));
}

}  // namespace

HM_EXPORT(S3Module, s3){MakeS3Client};

}  // namespace hivemend
