#pragma once

#include <string>

#include "base/result.h"
#include "model/location.h"
#include "net/aws/aws_identity.h"
#include "site/settings.h"

namespace hivemend {

/// How to reach one bucket over the S3 protocol.
struct BucketSite {
  std::string name;  ///< As locations spell it: "s3://bucket".
  std::string bucket;
  std::string endpoint;  ///< Empty for AWS itself.
  std::string region;    ///< To try first.
  bool tls = true;
  bool virtual_hosts = false;
  bool requester_pays = false;
  AwsIdentity identity;
  std::string origin;
};

bool IsBucketScheme(std::string_view scheme);

/// Fails when neither the site nor the environment says anything of that store: no default leads to the internet.
Result<BucketSite> ConfiguredBucket(const Settings& site, const Location& location);

}  // namespace hivemend
