#pragma once

#include "base/module.h"
#include "site/access.h"
#include "storage/azure/azure_site.h"
#include "storage/objects/bucket_client.h"

namespace hivemend {

struct AzureModule {
  static constexpr std::string_view kName = "azure";

  /// The containers of one account share its gate.
  Result<std::unique_ptr<BucketClient>> (&client)(const AzureSite& site, const Access& access,
                                                  std::shared_ptr<RequestGate> gate);
};

}  // namespace hivemend
