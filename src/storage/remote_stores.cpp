#include "storage/remote_stores.h"

#include <algorithm>

#include "storage/s3_store.h"
#include "storage/webhdfs_store.h"

namespace hivemend {

Result<std::shared_ptr<RemoteStores>> RemoteStores::Create(const Access& access) {
  HM_ASSIGN(std::vector<HdfsSite> sites, ConfiguredHdfsSites(access.site));
  AllowInstanceMetadata(std::ranges::any_of(access.site.WithPrefix("fs.s3a."), [](const Setting& setting) {
    return setting.key.ends_with("credentials.provider") &&
           (setting.value.contains("InstanceProfile") || setting.value.contains("IAMInstance"));
  }));
  return std::shared_ptr<RemoteStores>(new RemoteStores(access, std::move(sites)));
}

const HdfsSite* RemoteStores::SiteOf(const std::string& file_system) const {
  const auto found = std::ranges::find_if(
      sites_, [&](const HdfsSite& site) { return site.name == file_system || Contains(site.aliases, file_system); });
  return found == sites_.end() ? nullptr : &*found;
}

Status RemoteStores::AddWebHdfs(const Location& gateway, const std::string& origin) {
  if (SiteOf(gateway.FileSystem()) != nullptr) return {};
  const bool tls = gateway.scheme == "swebhdfs";
  HM_ASSIGN(Endpoints servers, ParseEndpoints(gateway.authority, tls ? 9871 : 9870));
  sites_.push_back({gateway.FileSystem(), {}, std::move(servers), tls, origin});
  return {};
}

Result<std::unique_ptr<StoreReader>> RemoteStores::MakeBucketStore(const Location& location, std::string& advice) {
  const Result<BucketSite> site = ConfiguredBucket(access_.site, location);
  if (!site) {
    advice = site.error().message;
    return nullptr;
  }
  std::shared_ptr<RequestGate>& gate = gates_[site->endpoint];
  if (!gate) gate = std::make_shared<RequestGate>(access_.policy, false);
  HM_ASSIGN(std::unique_ptr<S3Client> client, S3Client::Create(*site, access_, gate));
  return MakeS3Store(site->name, std::move(client));
}

Result<const StoreReader*> RemoteStores::Find(const Location& location, std::string& advice) {
  const HdfsSite* hdfs = SiteOf(location.FileSystem());
  const std::scoped_lock lock(mutex_);
  const auto [found, added] = stores_.try_emplace(hdfs != nullptr ? hdfs->name : location.FileSystem());
  Slot& slot = found->second;
  if (added && hdfs != nullptr) {
    slot.store = MakeWebHdfsStore(*hdfs, access_);
  } else if (added && IsBucketScheme(location.scheme)) {
    slot.store = MakeBucketStore(location, slot.advice);
  } else if (added && location.scheme == "hdfs") {
    slot.advice = "--map it to webhdfs://HOST:PORT, or give a --conf-dir whose hdfs-site.xml has it";
  } else if (added && location.scheme == "viewfs") {
    slot.advice = "give a --conf-dir whose core-site.xml mounts it";
  }
  advice = slot.advice;
  if (!slot.store) return Fail(ErrorKind::kUnreadable, "{}", slot.store.error().message);
  return slot.store->get();
}

}  // namespace hivemend
