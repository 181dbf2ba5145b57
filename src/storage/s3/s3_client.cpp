#include "storage/s3/s3_client.h"

#include <arrow/filesystem/s3fs.h>
#include <arrow/io/interfaces.h>

#include <cstdlib>
#include <mutex>

#include "site/trust_store.h"
#include "storage/s3/s3_objects.h"

namespace hivemend {
namespace {

namespace fs = arrow::fs;

/// Retries inside AWS's library, so that a long listing goes on from the page that failed.
class GatedRetries : public fs::S3RetryStrategy {
 public:
  explicit GatedRetries(std::shared_ptr<RequestGate> gate) : gate_(std::move(gate)) {}

  bool ShouldRetry(const AWSErrorDetail& error, std::int64_t retries) override {
    return (error.should_retry || IsThrottling(error)) && gate_->ShouldRetry(static_cast<int>(retries) + 1);
  }

  // The library asks this before it asks whether to retry at all.
  std::int64_t CalculateDelayBeforeNextRetry(const AWSErrorDetail& error, std::int64_t retries) override {
    return gate_->BackOff(static_cast<int>(retries) + 1, IsThrottling(error)).count();
  }

 private:
  static bool IsThrottling(const AWSErrorDetail& error) {
    return error.exception_name.contains("SlowDown") || error.exception_name.contains("Throttl") ||
           error.exception_name.contains("TooManyRequests");
  }

  std::shared_ptr<RequestGate> gate_;
};

Entry EntryFrom(const fs::FileInfo& info) {
  if (info.IsDirectory()) return {.is_directory = true};
  return {.size = static_cast<std::uint64_t>(info.size()),
          .modified = std::chrono::floor<std::chrono::seconds>(info.mtime()).time_since_epoch().count()};
}

/// Arrow's messages start with the key, which would keep equal causes from being counted together.
std::string CauseOf(const arrow::Status& status) {
  const std::string& message = status.message();
  const std::size_t cause = message.rfind("AWS Error ");
  if (cause != std::string::npos) return message.substr(cause + 10, message.find(" (Request ID", cause) - cause - 10);
  return message.starts_with("Path does not exist") ? "NO_SUCH_KEY" : message;
}

bool IsAnswer(std::string_view cause) {
  return cause.starts_with("ACCESS_DENIED") || cause.starts_with("NO_SUCH_") || cause.contains("InvalidRange") ||
         cause.starts_with("INVALID_OBJECT_STATE") || !cause.contains(" operation");
}

class ArrowS3Client : public BucketClient {
 public:
  ArrowS3Client(BucketSite site, std::shared_ptr<fs::S3FileSystem> files, std::shared_ptr<RequestGate> gate,
                const RequestPolicy& policy)
      : site_(std::move(site)), files_(std::move(files)), gate_(std::move(gate)), policy_(policy) {}

  Status List(const std::string& path, bool recursive, const Visitor& visit) const override {
    fs::FileSelector selector;
    selector.base_dir = site_.bucket + path;
    selector.recursive = recursive;
    selector.allow_not_found = true;
    fs::FileInfoVector found;
    HM_TRY(Run([&] { return files_->GetFileInfo(selector).Value(&found); }));
    for (const fs::FileInfo& info : found) {
      visit(std::string_view(info.path()).substr(selector.base_dir.size()), EntryFrom(info));
    }
    return {};
  }

  Result<std::optional<Entry>> Stat(const std::string& path) const override {
    fs::FileInfo info;
    HM_TRY(Run([&] { return files_->GetFileInfo(site_.bucket + path).Value(&info); }));
    if (info.type() != fs::FileType::NotFound) return EntryFrom(info);
    if (path.empty()) return Fail(ErrorKind::kUnreadable, "{}", Described("it has no bucket " + site_.bucket));
    if (!bucket_exists_) {
      // A policy that is limited to a prefix denies this question, which only a bucket that exists can do.
      const Result<std::optional<Entry>> bucket = Stat("");
      if (!bucket && !bucket.error().message.contains("ACCESS_DENIED")) return std::unexpected(bucket.error());
      bucket_exists_ = true;
    }
    return std::nullopt;
  }

  Status Read(const std::string& path, std::uint64_t offset, std::size_t size, char* buffer) const override {
    fs::FileInfo info(site_.bucket + path, fs::FileType::File);
    info.set_size(static_cast<std::int64_t>(offset + size));  // With a size, opening makes no request.
    std::int64_t got = 0;
    HM_TRY(Run([&] {
      ARROW_ASSIGN_OR_RAISE(const auto file, files_->OpenInputFile(info));
      return file->ReadAt(static_cast<std::int64_t>(offset), static_cast<std::int64_t>(size), buffer).Value(&got);
    }));
    if (std::cmp_not_equal(got, size)) return Fail(ErrorKind::kUnreadable, "the file changed while it was read");
    return {};
  }

  const BucketKeys& keys() const override {
    std::call_once(keys_made_, [&] {
      BucketSite site = site_;
      site.region = files_->region();
      keys_ = MakeS3Keys(site, policy_, files_->options().tls_ca_file_path);
    });
    return *keys_;
  }

 private:
  std::string Described(const std::string& cause) const {
    return fmt::format("S3 at {}: {} (from {})", site_.endpoint.empty() ? "AWS" : site_.endpoint, cause, site_.origin);
  }

  Status Run(const std::function<arrow::Status()>& request) const {
    arrow::Status status;
    HM_TRY(gate_->Run([&] -> TryOutcome {
      status = request();
      if (status.ok() || IsAnswer(CauseOf(status))) return std::nullopt;
      return TransientFailure{Described(CauseOf(status))};
    }));
    if (status.ok()) return {};
    return Fail(ErrorKind::kUnreadable, "{}", Described(CauseOf(status)));
  }

  BucketSite site_;
  std::shared_ptr<fs::S3FileSystem> files_;
  std::shared_ptr<RequestGate> gate_;
  RequestPolicy policy_;
  mutable std::once_flag keys_made_;
  mutable std::unique_ptr<BucketKeys> keys_;
  mutable std::atomic<bool> bucket_exists_ = false;
};

arrow::Result<std::shared_ptr<fs::S3FileSystem>> Connect(const BucketSite& site, const RequestPolicy& policy,
                                                         const std::string& ca_file,
                                                         const std::shared_ptr<RequestGate>& gate) {
  fs::S3GlobalOptions global = fs::S3GlobalOptions::Defaults();
  global.log_level = fs::S3LogLevel::Off;
  if (!fs::IsS3Initialized()) ARROW_RETURN_NOT_OK(fs::InitializeS3(global));
  ARROW_RETURN_NOT_OK(arrow::io::SetIOThreadPoolCapacity(policy.max_requests));
  fs::S3Options options = site.access_key.empty()
                              ? fs::S3Options::Defaults()
                              : fs::S3Options::FromAccessKey(site.access_key, site.secret_key, site.session_token);
  options.region = site.region.empty() ? "us-east-1" : site.region;
  if (site.region.empty() && site.endpoint.empty()) {
    ARROW_ASSIGN_OR_RAISE(options.region, fs::ResolveS3BucketRegion(site.bucket));
  }
  options.endpoint_override = site.endpoint;
  options.scheme = site.tls ? "https" : "http";
  options.force_virtual_addressing = site.virtual_hosts;
  options.tls_ca_file_path = ca_file;
  options.connect_timeout = policy.ConnectSeconds();
  options.request_timeout = policy.timeout_seconds;
  options.retry_strategy = std::make_shared<GatedRetries>(gate);
  return fs::S3FileSystem::Make(options);
}

Result<std::unique_ptr<BucketClient>> MakeS3Client(const BucketSite& site, const Access& access,
                                                   std::shared_ptr<RequestGate> gate) {
  HM_ASSIGN(const std::string ca_file, site.tls ? TrustedAuthorities(access) : "");
  arrow::Result<std::shared_ptr<fs::S3FileSystem>> files = Connect(site, access.policy, ca_file, gate);
  if (!files.ok()) return Fail(ErrorKind::kUnreadable, "S3 (from {}): {}", site.origin, CauseOf(files.status()));
  return std::make_unique<ArrowS3Client>(site, *std::move(files), std::move(gate), access.policy);
}

void ShutDownArrowS3() {
  if (fs::IsS3Initialized()) std::ignore = fs::FinalizeS3();
}

}  // namespace

HM_EXPORT(S3Module, s3){MakeS3Client, ShutDownArrowS3};

}  // namespace hivemend
