#pragma once

#include <string>

#include "base/result.h"
#include "model/location.h"
#include "site/settings.h"

namespace hivemend {

/// How to reach one bucket over the S3 protocol.
struct BucketSite {
  std::string name;  ///< As locations spell it: "s3://bucket".
  std::string bucket;
  std::string endpoint;  ///< Empty for AWS itself.
  std::string region;
  bool tls = true;
  bool virtual_hosts = false;
  std::string access_key;  ///< Empty for AWS's usual search: environment, profile, web identity.
  std::string secret_key;
  std::string session_token;
  std::string origin;
};

bool IsBucketScheme(std::string_view scheme);

/// Fails when neither the site nor the environment says anything of that store: no default leads to the internet.
Result<BucketSite> ConfiguredBucket(const Settings& site, const Location& location);

}  // namespace hivemend
