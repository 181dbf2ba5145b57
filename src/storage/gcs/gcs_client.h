#pragma once

#include "base/module.h"
#include "net/request_gate.h"
#include "storage/objects/bucket_client.h"

namespace hivemend {

/// How to reach one bucket of Google Cloud Storage.
struct GcsSite {
  enum class Login : std::uint8_t { kAnonymous, kKey, kApplicationDefault };

  std::string bucket;
  std::string root_url;  ///< Empty for Google itself.
  Login login = Login::kApplicationDefault;
  std::string key;  ///< A service account's, as JSON.
  std::string impersonated;
  std::string origin;
};

struct GcsModule {
  static constexpr std::string_view kName = "gcs";

  Result<std::unique_ptr<BucketClient>> (&client)(const GcsSite& site, std::shared_ptr<RequestGate> gate);
};

}  // namespace hivemend
