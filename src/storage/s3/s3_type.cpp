#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <map>

#include "storage/objects/object_store.h"
#include "storage/s3/s3_client.h"
#include "storage/store_type.h"

namespace hivemend {

namespace {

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
    if (!gate) gate = std::make_shared<RequestGate>(access_.policy);

    HM_ASSIGN(std::unique_ptr<BucketClient> client, Module<S3Module>().client(*site, access_, gate));
    return MakeObjectStore(site->name, std::move(client));
  }

 private:
  Access access_;
  std::map<std::string, std::shared_ptr<RequestGate>> gates_;  ///< By endpoint.
};

}  // namespace

Result<std::unique_ptr<StoreType>> MakeS3Type(const Access& access) { return std::make_unique<S3Type>(access); }

}  // namespace hivemend
