#pragma once

#include "base/module.h"
#include "site/access.h"
#include "storage/objects/bucket_client.h"
#include "storage/s3/bucket_site.h"

namespace hivemend {

struct S3Module {
  static constexpr std::string_view kName = "s3";

  /// The buckets of one endpoint share its gate.
  Result<std::unique_ptr<BucketClient>> (&client)(const BucketSite& site, const Access& access,
                                                  std::shared_ptr<RequestGate> gate);
};

}  // namespace hivemend
