#pragma once

#include <azure/storage/blobs.hpp>
#include <functional>

#include "site/access.h"
#include "storage/azure/azure_site.h"

namespace hivemend {

namespace blobs = Azure::Storage::Blobs;

/// Sends requests to one container. Failures are those of a StoreWriter, and kAbsent for a blob that is not there.
class AzureContainer {
 public:
  enum class Kind : std::uint8_t {
    kRepeatable,
    kChange,  ///< It is sent again only if the store says that it did not make it.
  };
  using Request = std::function<void(const Azure::Core::Context&)>;

  static Result<AzureContainer> Connect(const AzureSite& site, const Access& access, std::shared_ptr<RequestGate> gate);

  /// `bytes` is how much it carries. `failed_with` gets HTTP's status.
  Status Send(Kind kind, const Request& request, std::size_t bytes = 0, int* failed_with = nullptr) const;

  const blobs::BlobContainerClient& client() const { return client_; }

 private:
  AzureContainer(AzureSite site, blobs::BlobContainerClient client, const RequestPolicy& policy,
                 std::shared_ptr<RequestGate> gate)
      : site_(std::move(site)), client_(std::move(client)), policy_(policy), gate_(std::move(gate)) {}

  AzureSite site_;
  blobs::BlobContainerClient client_;
  RequestPolicy policy_;
  std::shared_ptr<RequestGate> gate_;
};

}  // namespace hivemend
