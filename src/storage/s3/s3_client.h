#pragma once

#include <memory>

#include "site/access.h"
#include "storage/objects/bucket_client.h"
#include "storage/s3/bucket_site.h"

namespace hivemend {

/// The buckets of one endpoint share its gate, which must not retry.
Result<std::unique_ptr<BucketClient>> MakeS3Client(const BucketSite& site, const Access& access,
                                                   std::shared_ptr<RequestGate> gate);

/// Call before any thread starts. Unless allowed, or asked for in the environment, AWS's library is kept from the
/// cloud's metadata address.
void AllowInstanceMetadata(bool allowed);
/// Call once no client is left, before the process ends.
void ShutDownS3();

}  // namespace hivemend
