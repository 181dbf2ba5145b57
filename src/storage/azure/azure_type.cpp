#include "storage/azure/azure_client.h"
#include "storage/objects/object_store.h"
#include "storage/store_type.h"

namespace hivemend {
namespace {

class AzureType : public StoreType {
 public:
  explicit AzureType(Access access) : access_(std::move(access)) {}

  std::optional<std::string> FileSystemOf(const Location& location) const override {
    return AzureContainerOf(location);
  }

  Result<std::unique_ptr<StoreReader>> Open(const Location& location, std::string& advice) override {
    const Result<AzureSite> site = ConfiguredContainer(access_.site, location);
    if (!site && site.error().kind == ErrorKind::kAbsent) {
      advice = site.error().message;
      return nullptr;
    }
    if (!site) return std::unexpected(site.error());
    std::shared_ptr<RequestGate>& gate = gates_[site->account];
    if (!gate) gate = std::make_shared<RequestGate>(access_.policy);
    HM_ASSIGN(std::unique_ptr<BucketClient> client, Module<AzureModule>().client(*site, access_, gate));
    return MakeObjectStore(FileSystemOf(location).value_or(""), std::move(client));
  }

 private:
  Access access_;
  std::map<std::string, std::shared_ptr<RequestGate>> gates_;  ///< By account.
};

}  // namespace

Result<std::unique_ptr<StoreType>> MakeAzureType(const Access& access) { return std::make_unique<AzureType>(access); }

}  // namespace hivemend
