#pragma once

#include "net/request_gate.h"
#include "storage/objects/bucket_client.h"
#include "storage/s3/bucket_site.h"

namespace hivemend {

/// Through AWS's own library, since Arrow's file system drops markers, makes some, and copies at most 5 GB.
/// S3 must have been initialised, and `site` must name its region.
std::unique_ptr<BucketKeys> MakeS3Keys(const BucketSite& site, const RequestPolicy& policy, const std::string& ca_file);

}  // namespace hivemend
