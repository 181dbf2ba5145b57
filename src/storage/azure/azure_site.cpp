#include "storage/azure/azure_site.h"

#include <algorithm>
#include <ranges>

#include "site/secrets.h"

namespace hivemend {
namespace {

/// The parts of "CONTAINER@ACCOUNT.SERVICE.CLOUD".
struct AzureAuthority {
  std::string container;
  std::string account;
  std::string cloud;

  static std::optional<AzureAuthority> Of(const Location& location) {
    const std::size_t sign = location.authority.find('@');
    if (!Contains({"abfs", "abfss", "wasb", "wasbs"}, location.scheme) || sign == std::string::npos)
      return std::nullopt;
    const std::string host = location.authority.substr(sign + 1);
    const auto labels = std::ranges::to<Strings>(Split(host, '.'));
    if (labels.size() < 3 || labels[0].empty() || !std::ranges::all_of(labels[0], IsWordCharacter)) return std::nullopt;
    return AzureAuthority{location.authority.substr(0, sign), labels[0], Join({labels.begin() + 2, labels.end()}, ".")};
  }

  std::string Host(std::string_view service) const { return fmt::format("{}.{}.{}", account, service, cloud); }
};

class AzureSettings {
 public:
  AzureSettings(const Settings& site, AzureAuthority authority) : site_(site), authority_(std::move(authority)) {}

  std::optional<Setting> Find(const std::string& key) const { return site_.Find(NamesOf(key)); }
  Result<std::optional<Setting>> Secret(const std::string& key) const { return FindSecret(site_, NamesOf(key)); }
  std::string Value(const std::string& key) const { return site_.Value(NamesOf(key)); }

 private:
  /// One for every account counts only within Microsoft's clouds, since a location may name any host.
  Strings NamesOf(const std::string& key) const {
    Strings keys{fmt::format("fs.azure.{}.{}", key, authority_.Host("dfs")),
                 fmt::format("fs.azure.{}.{}", key, authority_.Host("blob"))};
    if (Contains({"core.windows.net", "core.chinacloudapi.cn", "core.usgovcloudapi.net"}, authority_.cloud))
      keys.push_back("fs.azure." + key);
    return keys;
  }

  const Settings& site_;
  AzureAuthority authority_;
};

Result<AzureSite> OAuthLogin(const AzureSettings& settings, const Setting& provider) {
  AzureSite site{.authority = settings.Value("account.oauth2.msi.authority"),
                 .tenant = settings.Value("account.oauth2.msi.tenant"),
                 .client = settings.Value("account.oauth2.client.id"),
                 .origin = provider.Origin()};
  if (provider.value.ends_with(".ClientCredsTokenProvider")) {
    const Location endpoint = Location::Parse(settings.Value("account.oauth2.client.endpoint"));
    if (endpoint.path.empty())
      return Invalid("{} needs fs.azure.account.oauth2.client.endpoint, with the tenant in its path",
                     provider.Origin());
    site.login = AzureSite::Login::kClientSecret;
    HM_ASSIGN(const std::optional<Setting> secret, settings.Secret("account.oauth2.client.secret"));
    site.secret = secret.value_or(Setting()).value;
    site.authority = endpoint.FileSystem();
    site.tenant = Split(endpoint.path, '/')[1];
  } else if (provider.value.ends_with(".WorkloadIdentityTokenProvider")) {
    site.login = AzureSite::Login::kWorkloadIdentity;
    site.secret = settings.Value("account.oauth2.token.file");
  } else if (provider.value.ends_with(".MsiTokenProvider")) {
    site.login = AzureSite::Login::kManagedIdentity;
  } else {
    return Unsupported("{} is not ClientCredsTokenProvider, WorkloadIdentityTokenProvider or MsiTokenProvider",
                       provider.Origin());
  }
  return site;
}

Result<AzureSite> AzureLogin(const AzureSettings& settings, const AzureAuthority& authority) {
  const std::string type = Lower(settings.Value("account.auth.type"));
  if (const std::optional<Setting> provider = settings.Find("account.oauth.provider.type"); provider && type == "oauth")
    return OAuthLogin(settings, *provider);
  HM_ASSIGN(const std::optional<Setting> key, settings.Secret("account.key"));
  if (key && (type.empty() || type == "sharedkey")) {
    if (const std::optional<Setting> cipher = settings.Find("account.keyprovider");
        cipher && !cipher->value.ends_with(".SimpleKeyProvider"))
      return Unsupported("{} decrypts the key, which hivemend cannot; give the key in a credential store",
                         cipher->Origin());
    return AzureSite{.secret = key->value, .origin = key->Origin()};
  }
  for (const std::string& name : {"sas." + authority.container, std::string("sas.fixed.token")}) {
    HM_ASSIGN(const std::optional<Setting> signature, settings.Secret(name));
    if (signature)
      return AzureSite{.login = AzureSite::Login::kSignature,
                       .secret = signature->value.substr(signature->value.starts_with('?') ? 1 : 0),
                       .origin = signature->Origin()};
  }
  return Fail(ErrorKind::kAbsent, "set fs.azure.account.key.{}, a fixed SAS token or OAuth in core-site.xml",
              authority.Host("dfs"));
}

}  // namespace

std::optional<std::string> AzureContainerOf(const Location& location) {
  return AzureAuthority::Of(location).transform(
      [](const AzureAuthority& each) { return fmt::format("abfs://{}@{}", each.container, each.Host("dfs")); });
}

Result<AzureSite> ConfiguredContainer(const Settings& site, const Location& location) {
  const AzureAuthority authority = AzureAuthority::Of(location).value_or(AzureAuthority());
  const AzureSettings settings(site, authority);
  HM_ASSIGN(AzureSite found, AzureLogin(settings, authority));
  const std::string endpoint = settings.Value("abfs.endpoint");
  const bool tls = location.scheme.ends_with("ss") || location.scheme == "wasbs" ||
                   Lower(settings.Value("always.use.https")) != "false";
  found.account = authority.account;
  found.url = fmt::format("{}://{}/{}", tls ? "https" : "http",
                          endpoint.empty() ? authority.Host("blob") : JoinPath(endpoint, authority.account),
                          PercentEncoded(authority.container));
  return found;
}

}  // namespace hivemend
