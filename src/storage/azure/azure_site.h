#pragma once

#include <optional>

#include "base/result.h"
#include "model/location.h"
#include "site/settings.h"

namespace hivemend {

/// How to reach one container of Azure Storage.
struct AzureSite {
  enum class Login : std::uint8_t { kKey, kSignature, kClientSecret, kManagedIdentity, kWorkloadIdentity };

  std::string account;
  std::string url;  ///< Of the container, in the blob service.
  Login login = Login::kKey;
  std::string secret;     ///< The key, the signature, the client's secret, or the file of a workload's token.
  std::string authority;  ///< The URL that gives tokens.
  std::string tenant;
  std::string client;
  std::string origin;
};

/// The one spelling of a container, whether by abfs or wasb. Nothing for other locations.
std::optional<std::string> AzureContainerOf(const Location& location);

/// Fails as kAbsent when the site has no credentials for that account: a location alone leads to no host.
Result<AzureSite> ConfiguredContainer(const Settings& site, const Location& location);

}  // namespace hivemend
