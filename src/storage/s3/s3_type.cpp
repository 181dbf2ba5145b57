#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <map>

#include "storage/objects/object_store.h"
#include "storage/s3/s3_client.h"
#include "storage/store_type.h"

namespace hivemend {

namespace {

std::atomic<bool> is_s3_loaded = false;

class S3Type : public StoreType {
 public:
  explicit S3Type(Access access) : access_(std::move(access)) {}

  std::optional<std::string> FileSystemOf(const Location& location) const override {
    return IsBucketScheme(location.scheme) ? std::optional(location.FileSystem()) : std::nullopt;
  }

  Result<std::unique_ptr<StoreReader>> Open(const Location& location, std::string& advice) override {
    const Result<BucketSite> site = ConfiguredBucket(access_.site, location);
    if (!site) {
      advice = site.error().message;
      return nullptr;
    }
    std::shared_ptr<RequestGate>& gate = gates_[site->endpoint];
    if (!gate) gate = std::make_shared<RequestGate>(access_.policy, false);
    const auto& module = Module<S3Module>();
    is_s3_loaded = true;
    HM_ASSIGN(std::unique_ptr<BucketClient> client, module.client(*site, access_, gate));
    return MakeObjectStore(site->name, std::move(client));
  }

 private:
  Access access_;
  std::map<std::string, std::shared_ptr<RequestGate>> gates_;  ///< By endpoint.
};

}  // namespace

Result<std::unique_ptr<StoreType>> MakeS3Type(const Access& access) {
  const bool asks_instance = std::ranges::any_of(access.site.WithPrefix("fs.s3a."), [](const Setting& setting) {
    return setting.key.ends_with("credentials.provider") &&
           (setting.value.contains("InstanceProfile") || setting.value.contains("IAMInstance"));
  });
  // Unless the site or the environment asks for it, AWS's library is kept from the cloud's metadata address. No thread
  // runs yet.
  if (!asks_instance) setenv("AWS_EC2_METADATA_DISABLED", "true", 0);
  return std::make_unique<S3Type>(access);
}

void ShutDownS3() {
  if (is_s3_loaded) Module<S3Module>().shut_down();
}

}  // namespace hivemend
