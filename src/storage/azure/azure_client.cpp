#include "storage/azure/azure_client.h"

#include "base/base64.h"
#include "storage/azure/azure_container.h"

namespace hivemend {
namespace {

using enum AzureContainer::Kind;
using Context = Azure::Core::Context;

/// Hadoop and Data Lake Storage keep a directory as an empty blob of its name, which is shown here as its marker.
bool IsFolder(const Azure::Storage::Metadata& metadata) {
  return metadata.contains("hdi_isfolder") || metadata.contains("asv_isfolder");
}

/// Of a listed blob's details, or of its properties.
template <typename Details>
InventoryItem ItemOf(const std::string& suffix, std::int64_t size, const Details& details) {
  // A listing has the ETag without its quotes.
  return {
      .suffix = suffix,
      .size = static_cast<std::uint64_t>(size),
      .modified = std::chrono::system_clock::to_time_t(
          static_cast<std::chrono::system_clock::time_point>(details.LastModified)),
      .version = fmt::format("\"{}\"", ReplaceAll(details.ETag.ToString(), "\"", "")),
      .is_archived = details.AccessTier.HasValue() && details.AccessTier.Value() == blobs::Models::AccessTier::Archive};
}

class AzureBucketClient : public BucketClient {
 public:
  explicit AzureBucketClient(AzureContainer container) : container_(std::move(container)) {}

  Status List(const std::string& path, Reach reach, const Visitor& visit) const override {
    blobs::ListBlobsOptions options;
    if (!path.empty()) options.Prefix = path.substr(1) + "/";
    options.Include = blobs::Models::ListBlobsIncludeFlags::Metadata;
    if (reach == Reach::kFirst) options.PageSizeHint = 1;
    bool found = false;
    const auto take = [&](const auto& page) {
      for (const blobs::Models::BlobItem& blob : page.Blobs)
        visit(ItemOf(("/" + blob.Name).substr(path.size()) + (IsFolder(blob.Details.Metadata) ? "/" : ""),
                     blob.BlobSize, blob.Details));
      found = found || !page.Blobs.empty();
      options.ContinuationToken = page.NextPageToken;
    };
    do {
      const Status listed = container_.Send(kRepeatable, [&](const Context& context) {
        if (reach != Reach::kLevel) return take(container_.client().ListBlobs(options, context));
        const auto page = container_.client().ListBlobsByHierarchy("/", options, context);
        for (const std::string& directory : page.BlobPrefixes) visit({("/" + directory).substr(path.size())});
        take(page);
      });
      if (!listed) return Invalid("{}", listed.error().message);
      if (found && reach == Reach::kFirst) return {};
    } while (!options.ContinuationToken.ValueOr("").empty());
    HM_ASSIGN(std::optional<InventoryItem> marker,
              path.empty() || reach == Reach::kLevel ? std::nullopt : Head(path + "/"));
    if (marker) visit({"/", 0, marker->modified, marker->version});
    return {};
  }

  Result<std::optional<InventoryItem>> Head(const std::string& path) const override {
    HM_ASSIGN(const auto properties, Look(path));
    return properties.transform([](const auto& each) { return ItemOf("", each.BlobSize, each); });
  }

  Status Read(const std::string& path, std::uint64_t offset, std::size_t size, char* buffer) const override {
    blobs::DownloadBlobOptions options;
    options.Range = Azure::Core::Http::HttpRange{static_cast<std::int64_t>(offset), static_cast<std::int64_t>(size)};
    std::size_t got = 0;
    HM_TRY(container_.Send(
        kRepeatable,
        [&](const Context& context) {
          got = Blob(path)
                    .Download(options, context)
                    .Value.BodyStream->ReadToCount(reinterpret_cast<std::uint8_t*>(buffer), size, context);
        },
        size));
    return got == size ? Status() : Invalid(kChangedWhileRead);
  }

  Status CheckWritable(const std::string& /*like*/) const override {
    bool is_hierarchical = false;
    const auto ask = [&](const Context& context) {
      try {
        is_hierarchical = container_.client().GetAccountInfo({}, context).Value.IsHierarchicalNamespaceEnabled;
      } catch (const std::out_of_range&) {
        is_hierarchical = false;  // A server that knows of no such namespace sends no header about it.
      }
    };
    if (!is_flat_) HM_TRY(container_.Send(kRepeatable, ask));
    if (is_hierarchical)
      return Invalid(
          "its Azure account has a hierarchical namespace, whose owners and ACLs a copy would lose; hivemend reads "
          "there, and changes no file");
    is_flat_ = true;
    return {};
  }

  Status Copy(const std::string& from, const std::string& version, const std::string& to) const override {
    HM_ASSIGN(const Model model, ModelOf(from));
    blobs::StartBlobCopyFromUriOptions options;
    options.Tags = model.tags;
    options.AccessTier = model.tier;
    options.SourceAccessConditions.IfMatch = Azure::ETag(version);
    options.AccessConditions.IfNoneMatch = Azure::ETag::Any();
    bool is_whole = false;
    HM_TRY(container_.Send(
        kChange,
        [&](Context context) {
          const auto status = Blob(to)
                                  .StartCopyFromUri(Blob(from).GetUrl(), options, context)
                                  .PollUntilDone(std::chrono::milliseconds(200), context)
                                  .Value.CopyStatus;
          is_whole = status.HasValue() && status.Value() == blobs::Models::CopyStatus::Success;
        },
        model.size));
    return is_whole ? Status() : Invalid("the copy of {} did not complete", from);
  }

  Result<std::unique_ptr<NewFile>> Create(const std::string& path, const std::string& like) const override {
    HM_ASSIGN(const Model model, ModelOf(like));
    HM_ASSIGN(Spool spool, Spool::Temporary());
    return std::make_unique<NewFile>(std::move(spool),
                                     [=, this](const NewFile& file) { return Upload(file, path, model); });
  }

  Status Delete(const std::string& path) const override {
    return DeleteIfVersion(path, "").transform([](Deletion) {});
  }

  Result<Deletion> DeleteIfVersion(const std::string& path, const std::string& version) const override {
    constexpr int kPreconditionFailed = 412;
    // A file of the marker's name must stay.
    HM_ASSIGN(const bool is_there,
              path.ends_with('/') ? Look(path).transform([](const auto& found) { return found.has_value(); }) : true);
    blobs::DeleteBlobOptions options;
    if (!version.empty()) options.AccessConditions.IfMatch = Azure::ETag(version);
    int status = 0;
    const Status removed =
        is_there ? container_.Send(
                       kChange, [&](const Context& context) { Blob(path).Delete(options, context); }, 0, &status)
                 : Status();
    if (removed || removed.error().kind == ErrorKind::kAbsent) return Deletion::kDone;
    if (!version.empty() && status == kPreconditionFailed) return Deletion::kOtherVersion;
    return Within(path, removed.error());
  }

  std::optional<bool> KeepsVersions() const override { return std::nullopt; }

 private:
  /// What a new blob takes over from another.
  struct Model {
    std::size_t size = 0;
    std::string content_type;
    Azure::Storage::Metadata metadata;
    std::map<std::string, std::string> tags;
    Azure::Nullable<blobs::Models::AccessTier> tier;
  };

  blobs::BlockBlobClient Blob(const std::string& path) const {
    return container_.client().GetBlockBlobClient(path.substr(1, path.size() - (path.ends_with('/') ? 2 : 1)));
  }

  Result<std::optional<blobs::Models::BlobProperties>> Look(const std::string& path) const {
    blobs::Models::BlobProperties properties;
    const Status found = container_.Send(
        kRepeatable, [&](const Context& context) { properties = Blob(path).GetProperties({}, context).Value; });
    if (!found && found.error().kind != ErrorKind::kAbsent) return std::unexpected(found.error());
    // A copy that is under way, or has failed, already has its whole size.
    if (found && properties.CopyStatus.HasValue() &&
        properties.CopyStatus.Value() != blobs::Models::CopyStatus::Success)
      return Invalid("{} is a copy that is {}", path, properties.CopyStatus.Value().ToString());
    return found && IsFolder(properties.Metadata) == path.ends_with('/') ? std::optional(std::move(properties))
                                                                         : std::nullopt;
  }

  Result<Model> ModelOf(const std::string& path) const {
    HM_ASSIGN(const auto properties, Look(path));
    if (!properties) return Invalid("{} is gone", path);
    Model model{static_cast<std::size_t>(properties->BlobSize), properties->HttpHeaders.ContentType,
                properties->Metadata};
    if (!properties->IsAccessTierInferred.ValueOr(false)) model.tier = properties->AccessTier;
    if (properties->TagCount.ValueOr(0) > 0)
      HM_TRY(container_.Send(kRepeatable,
                             [&](const Context& context) { model.tags = Blob(path).GetTags({}, context).Value; }));
    return model;
  }

  Status Upload(const NewFile& file, const std::string& path, const Model& model) const {
    constexpr std::uint64_t kBlockSize = 16 << 20;
    Strings blocks;
    for (std::uint64_t offset = 0; offset < file.Size(); offset += kBlockSize) {
      HM_ASSIGN(const std::string bytes, file.Read(offset, std::min(kBlockSize, file.Size() - offset)));
      blocks.push_back(ToBase64(fmt::format("{:06}", blocks.size())));
      HM_TRY(container_.Send(
          kRepeatable,
          [&](const Context& context) {
            Azure::Core::IO::MemoryBodyStream body(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
            Blob(path).StageBlock(blocks.back(), body, {}, context);
          },
          bytes.size()));
    }
    blobs::CommitBlockListOptions options;
    options.HttpHeaders.ContentType = model.content_type;
    options.Metadata = model.metadata;
    options.Tags = model.tags;
    options.AccessTier = model.tier;
    return container_.Send(kRepeatable,
                           [&](const Context& context) { Blob(path).CommitBlockList(blocks, options, context); });
  }

  AzureContainer container_;
  mutable std::atomic<bool> is_flat_ = false;
};

Result<std::unique_ptr<BucketClient>> MakeAzureClient(const AzureSite& site, const Access& access,
                                                      std::shared_ptr<RequestGate> gate) {
  HM_ASSIGN(AzureContainer container, AzureContainer::Connect(site, access, std::move(gate)));
  return std::make_unique<AzureBucketClient>(std::move(container));
}

}  // namespace

HM_EXPORT(AzureModule, azure){MakeAzureClient};

}  // namespace hivemend
