#include "storage/gcs/gcs_client.h"

#include <arrow/filesystem/gcsfs.h>
#include <arrow/util/key_value_metadata.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "model/location.h"

namespace hivemend {
namespace {

namespace fs = arrow::fs;

InventoryItem ItemOf(const fs::FileInfo& info, std::string suffix) {
  if (info.IsDirectory()) return {suffix + "/"};
  return {std::move(suffix), static_cast<std::uint64_t>(info.size()),
          std::chrono::floor<std::chrono::seconds>(info.mtime()).time_since_epoch().count(),
          std::to_string(info.mtime().time_since_epoch().count())};
}

/// Arrow's file system has no conditions, ACLs or single markers, so what needs those is refused.
class GcsBucketClient : public BucketClient {
 public:
  GcsBucketClient(GcsSite site, std::shared_ptr<fs::GcsFileSystem> files, std::shared_ptr<RequestGate> gate)
      : site_(std::move(site)), files_(std::move(files)), gate_(std::move(gate)) {}

  Status List(const std::string& path, Reach reach, const Visitor& visit) const override {
    // Arrow takes a failed look for "not found", so only a listing, and a second look for a marker, show absence.
    HM_ASSIGN(const fs::FileInfo first, reach == Reach::kFirst ? Info(path) : fs::FileInfo());
    if (first.IsDirectory()) {
      visit({"/"});
      return {};
    }
    fs::FileSelector selector;
    selector.base_dir = site_.bucket + path;
    selector.recursive = true;  // For one level, Arrow leaves out the directories that have no marker.
    selector.allow_not_found = true;
    fs::FileInfoVector found;
    HM_TRY(Ask([&] { return files_->GetFileInfo(selector).Value(&found); }));
    for (const fs::FileInfo& info : found)
      visit(ItemOf(info, Location::Parse(info.path()).path.substr(selector.base_dir.size() + 1)));
    if (!found.empty()) return {};
    HM_ASSIGN(const fs::FileInfo top, Info(path));
    if (reach == Reach::kFirst && top.IsDirectory()) visit({"/"});
    return top.type() == fs::FileType::NotFound ? CheckBucketExists() : Status();
  }

  Result<std::optional<InventoryItem>> Head(const std::string& path) const override {
    HM_ASSIGN(const fs::FileInfo info, path.ends_with('/') ? fs::FileInfo() : Info(path));
    return info.IsFile() ? std::optional(ItemOf(info, "")) : std::nullopt;
  }

  Status Read(const std::string& path, std::uint64_t offset, std::size_t size, char* buffer) const override {
    std::int64_t got = 0;
    HM_TRY(Ask([&] {
      ARROW_ASSIGN_OR_RAISE(const auto file, files_->OpenInputFile(site_.bucket + path));
      return file->ReadAt(static_cast<std::int64_t>(offset), static_cast<std::int64_t>(size), buffer).Value(&got);
    }));
    return std::cmp_equal(got, size) ? Status() : Invalid(kChangedWhileRead);
  }

  // Only an object that has an ACL has an owner.
  Status CheckWritable(const std::string& like) const override {
    if (is_uniform_) return {};
    HM_ASSIGN(const Metadata metadata, MetadataOf(like));
    if (metadata->Contains("owner.entity"))
      return Invalid(
          "the objects of gs://{} have ACLs of their own, which hivemend cannot copy; it changes only buckets with "
          "uniform access",
          site_.bucket);
    is_uniform_ = true;
    return {};
  }

  Status CheckMovable(const std::string& path) const override {
    HM_ASSIGN(const std::optional<InventoryItem> itself, Head(path));
    if (itself) return CheckWritable(path);
    Inventory below;
    HM_TRY(List(path, Reach::kTree, [&](InventoryItem item) { below.push_back(std::move(item)); }));
    if (const auto marker = std::ranges::find_if(below, &InventoryItem::IsDirectory); marker != below.end())
      return Invalid("gs://{}{}{} is a directory marker, which hivemend cannot move on GCS", site_.bucket, path,
                     marker->suffix);
    return below.empty() ? Status() : CheckWritable(path + below[0].suffix);
  }

  Status Copy(const std::string& from, const std::string& version, const std::string& to) const override {
    HM_ASSIGN(const std::optional<InventoryItem> source, Head(from));
    if (!source || source->version != version) return Invalid("{} was written while it was copied, and stays", from);
    return Change([&] { return files_->CopyFile(site_.bucket + from, site_.bucket + to); });
  }

  Result<std::unique_ptr<NewFile>> Create(const std::string& path, const std::string& like) const override {
    HM_ASSIGN(const Metadata model, MetadataOf(like));
    const auto kept = std::make_shared<arrow::KeyValueMetadata>();
    for (const char* key : {"Content-Type", "storageClass", "kmsKeyName"}) {
      // An object names its key's version too, and a request must not.
      if (const std::string value = model->Get(key).ValueOr(""); !value.empty())
        kept->Append(key, value.substr(0, value.find("/cryptoKeyVersions/")));
    }
    HM_ASSIGN(Spool spool, Spool::Temporary());
    return std::make_unique<NewFile>(
        std::move(spool), [=, this](const NewFile& file) { return Ask([&] { return Upload(file, path, kept); }); });
  }

  Status Delete(const std::string& path) const override {
    HM_ASSIGN(const std::optional<InventoryItem> object, Head(path));
    return object ? Change([&] { return files_->DeleteFile(site_.bucket + path); }) : Status();
  }

  Result<Deletion> DeleteIfVersion(const std::string& /*path*/, const std::string& /*version*/) const override {
    return Deletion::kConditionUnsupported;
  }

  std::optional<bool> KeepsVersions() const override { return std::nullopt; }

 private:
  using Metadata = std::shared_ptr<const arrow::KeyValueMetadata>;
  using Request = std::function<arrow::Status()>;

  Result<fs::FileInfo> Info(const std::string& path) const {
    fs::FileInfo info;
    HM_TRY(Ask([&] { return files_->GetFileInfo(site_.bucket + path).Value(&info); }));
    return info;
  }

  Result<Metadata> MetadataOf(const std::string& path) const {
    Metadata metadata;
    HM_TRY(Ask([&] {
      ARROW_ASSIGN_OR_RAISE(const auto file, files_->OpenInputFile(site_.bucket + path));
      return file->ReadMetadata().Value(&metadata);
    }));
    return metadata;
  }

  Status CheckBucketExists() const {
    if (bucket_exists_) return {};
    // A role that may only read objects is denied this question, which only a bucket that exists can do.
    const Result<fs::FileInfo> bucket = Info("");
    if (!bucket && !bucket.error().message.contains("PERMISSION_DENIED")) return std::unexpected(bucket.error());
    if (bucket && !bucket->IsDirectory()) return Invalid("{}", Described("it has no bucket " + site_.bucket));
    bucket_exists_ = true;
    return {};
  }

  arrow::Status Upload(const NewFile& file, const std::string& path, const Metadata& metadata) const {
    ARROW_ASSIGN_OR_RAISE(const auto output, files_->OpenOutputStream(site_.bucket + path, metadata));
    ByteSource source = file.Source();
    for (Result<std::string> piece = source(); !piece || !piece->empty(); piece = source()) {
      if (!piece) return arrow::Status::Invalid(piece.error().message);
      ARROW_RETURN_NOT_OK(output->Write(*piece));
    }
    return output->Close();
  }

  std::string Described(std::string_view cause) const {
    return fmt::format("GCS at {}: {} (from {})", site_.root_url.empty() ? "Google" : site_.root_url, cause,
                       site_.origin);
  }

  /// Arrow passes Google's code on only as text, and calls a download that did not start a closed file.
  static bool IsUnanswered(const arrow::Status& status) {
    return std::ranges::any_of(
        std::array{"UNAVAILABLE", "DEADLINE_EXCEEDED", "RESOURCE_EXHAUSTED", "INTERNAL", "UNKNOWN", "closed file"},
        [&](const char* code) { return status.message().contains(code); });
  }

  Status Ask(const Request& request) const {
    arrow::Status status;
    const Status ran = gate_->Run([&] -> TryOutcome {
      status = request();
      return IsUnanswered(status) ? TryOutcome({Described(status.message())}) : std::nullopt;
    });
    if (!ran) return Invalid("{}", ran.error().message);
    return status.ok() ? Status() : Invalid("{}", Described(status.message()));
  }

  Status Change(const Request& request) const {
    arrow::Status status;
    HM_TRY(Ask([&] {
      status = request();
      return arrow::Status::OK();
    }));
    if (status.ok()) return {};
    return Fail(IsUnanswered(status) ? ErrorKind::kUnreadable : ErrorKind::kInvalid, "{}", Described(status.message()));
  }

  GcsSite site_;
  std::shared_ptr<fs::GcsFileSystem> files_;
  std::shared_ptr<RequestGate> gate_;
  mutable std::atomic<bool> bucket_exists_ = false;
  mutable std::atomic<bool> is_uniform_ = false;
};

Result<std::unique_ptr<BucketClient>> MakeGcsClient(const GcsSite& site, std::shared_ptr<RequestGate> gate) {
  fs::GcsOptions options = site.login == GcsSite::Login::kAnonymous ? fs::GcsOptions::Anonymous()
                           : site.login == GcsSite::Login::kKey
                               ? fs::GcsOptions::FromServiceAccountCredentials(site.key)
                               : fs::GcsOptions::Defaults();
  if (!site.impersonated.empty())
    options = fs::GcsOptions::FromImpersonatedServiceAccount(options.credentials, site.impersonated);
  const Location url = Location::Parse(site.root_url);
  options.scheme = url.scheme.empty() ? "https" : url.scheme;
  options.endpoint_override = url.authority;
  options.retry_limit_seconds = 0.001;  // The gate retries, and knows what must not be sent twice.
  const arrow::Result<std::shared_ptr<fs::GcsFileSystem>> files = fs::GcsFileSystem::Make(options);
  if (!files.ok()) return Fail(ErrorKind::kUnreadable, "GCS (from {}): {}", site.origin, files.status().message());
  return std::make_unique<GcsBucketClient>(site, *files, std::move(gate));
}

}  // namespace

HM_EXPORT(GcsModule, gcs){MakeGcsClient};

}  // namespace hivemend
