#include "storage/s3/bucket_site.h"

#include <algorithm>
#include <array>
#include <functional>

#include "site/secrets.h"

namespace hivemend {
namespace {

/// The keys of each Hadoop connector, after "fs.PREFIX.".
struct Connector {
  std::string_view scheme;
  std::string_view prefix;
  std::string_view endpoint;
  std::string_view region;
  std::string_view access_key;
  std::string_view secret_key;
  std::string_view session_token;
  std::string_view tls;
};

constexpr auto kConnectors = std::to_array<Connector>({
    {"s3", "s3a", "endpoint", "endpoint.region", "access.key", "secret.key", "session.token", "connection.ssl.enabled"},
    {"oss", "oss", "endpoint", "region", "accessKeyId", "accessKeySecret", "securityToken",
     "connection.secure.enabled"},
    {"cosn", "cosn", "bucket.endpoint_suffix", "bucket.region", "userinfo.secretId", "userinfo.secretKey",
     "userinfo.sessionToken", "useHttps"},
    {"obs", "obs", "endpoint", "region", "access.key", "secret.key", "session.token", "connection.ssl.enabled"},
});

/// Endpoints such as s3.eu-west-1.amazonaws.com and obs.cn-north-4.myhuaweicloud.com name the region to sign for.
std::string RegionIn(std::string_view endpoint) {
  for (std::string_view label : Split(endpoint, '.')) {
    if (label.starts_with("s3-") || label.starts_with("oss-")) label.remove_prefix(label.find('-') + 1);
    if (label.ends_with("-internal")) label.remove_suffix(9);
    if (label.size() > 4 && IsLetter(label[0]) && IsLetter(label[1]) && label[2] == '-') return std::string(label);
  }
  return "";
}

/// What shows that the user has credentials for AWS's own search to find.
std::optional<Setting> AwsCredentialsInEnvironment() {
  if (std::optional<Setting> instance = FromEnvironment({"AWS_EC2_METADATA_DISABLED"});
      instance && Lower(instance->value) == "false")
    return instance;
  return FromEnvironment({"AWS_ACCESS_KEY_ID", "AWS_PROFILE", "AWS_WEB_IDENTITY_TOKEN_FILE",
                          "AWS_CONTAINER_CREDENTIALS_RELATIVE_URI", "AWS_CONTAINER_CREDENTIALS_FULL_URI"});
}

/// `value` gives a setting of the bucket.
AwsIdentity::Role AssumedRole(const std::function<std::string(std::string_view)>& value) {
  AwsIdentity::Role role{value("assumed.role.arn"), value("assumed.role.session.name"),
                         value("assumed.role.external.id"), value("assumed.role.sts.endpoint"),
                         value("assumed.role.sts.endpoint.region")};
  if (role.session.empty()) role.session = "hivemend";
  if (role.sts_region.empty()) role.sts_region = RegionIn(role.sts_endpoint);
  return role;
}

bool HasNoSubdomains(std::string_view endpoint) {
  const std::string_view host = endpoint.substr(0, endpoint.find(':'));
  return !host.contains('.') || IsDigit(host.back());
}

}  // namespace

bool IsBucketScheme(std::string_view scheme) { return std::ranges::contains(kConnectors, scheme, &Connector::scheme); }

Result<BucketSite> ConfiguredBucket(const Settings& site, const Location& location) {
  const Connector& connector = *std::ranges::find(kConnectors, location.scheme, &Connector::scheme);
  const bool is_s3 = location.scheme == "s3";
  // The other clouds' locations may have the endpoint after the bucket, whose name has no dot there.
  const std::string name = is_s3 ? location.authority : location.authority.substr(0, location.authority.find('.'));
  const auto names_of = [&](std::string_view key, const Strings& older = {}) {
    Strings keys{fmt::format("fs.{}.bucket.{}.{}", connector.prefix, name, key),
                 fmt::format("fs.{}.{}", connector.prefix, key)};
    if (is_s3) keys.append_range(older);
    return keys;
  };
  const auto find = [&](std::string_view key, const Strings& older = {}) { return site.Find(names_of(key, older)); };
  std::string unread;
  const auto secret = [&](std::string_view key, const Strings& older = {}) {
    return FindSecret(site, names_of(key, older), names_of("security.credential.provider.path"), &unread);
  };
  const auto value = [](const std::optional<Setting>& setting) { return setting.value_or(Setting()).value; };
  const auto or_variable = [&](const std::optional<Setting>& setting, const Strings& variables) {
    return setting || !is_s3 ? setting : FromEnvironment(variables);
  };
  std::optional<Setting> endpoint = or_variable(find(connector.endpoint), {"AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL"});
  const std::optional<Setting> region = or_variable(find(connector.region), {"AWS_REGION", "AWS_DEFAULT_REGION"});
  if (!endpoint && region && location.scheme == "cosn") {
    endpoint = Setting{region->key, fmt::format("cos.{}.myqcloud.com", region->value), region->source};
  }
  HM_ASSIGN(const std::optional<Setting> key,
            secret(connector.access_key, {"fs.s3n.awsAccessKeyId", "fs.s3.awsAccessKeyId"}));
  HM_ASSIGN(const std::optional<Setting> secret_key,
            secret(connector.secret_key, {"fs.s3n.awsSecretAccessKey", "fs.s3.awsSecretAccessKey"}));
  HM_ASSIGN(const std::optional<Setting> token, secret(connector.session_token));
  const std::string doubt = key || unread.empty() ? "" : fmt::format("; its keys may be in {}", unread);
  const std::optional<Setting> provider = find("aws.credentials.provider").or_else(AwsCredentialsInEnvironment);
  const std::optional<Setting>& origin = endpoint || !is_s3 ? endpoint : key ? key : provider ? provider : region;
  if (!origin || name.empty()) {
    return Fail(ErrorKind::kUnreadable, "set fs.{}.{} and its keys in core-site.xml{}{}", connector.prefix,
                connector.endpoint, is_s3 ? ", or AWS_PROFILE or AWS_ACCESS_KEY_ID" : "", doubt);
  }
  BucketSite bucket{
      .name = location.scheme + "://" + name,
      .bucket = name,
      .endpoint = value(endpoint),
      .region = value(region),
      .tls = Lower(value(find(connector.tls))) != "false",
      .requester_pays = Lower(value(find("requester.pays.enabled", {"fs.s3.useRequesterPaysHeader"}))) == "true",
      .identity = {.access_key = value(key), .secret_key = value(secret_key), .session_token = value(token)},
      .origin = origin->Origin() + doubt};
  const std::string providers = value(find("aws.credentials.provider"));
  bucket.identity.is_anonymous =
      !key && providers.ends_with("AnonymousAWSCredentialsProvider") && !providers.contains(',');
  if (providers.contains("AssumedRoleCredentialProvider"))
    bucket.identity.role = AssumedRole([&](std::string_view each) { return value(find(each)); });
  if (bucket.endpoint.contains("://")) {
    const Location url = Location::Parse(bucket.endpoint);
    bucket.tls = url.scheme == "https";
    bucket.endpoint = url.authority;
  }
  if (bucket.region.empty()) bucket.region = RegionIn(bucket.endpoint);
  if (bucket.endpoint == "s3.amazonaws.com") bucket.endpoint.clear();
  // Hadoop's default is virtual hosts. AWS's variables mostly name a store of one's own, which seldom has them.
  const std::string path_style = Lower(value(find("path.style.access")));
  const bool is_by_path = path_style.empty() ? endpoint && endpoint->key.starts_with("AWS_") : path_style == "true";
  bucket.virtual_hosts = !is_by_path && (bucket.endpoint.empty() || !HasNoSubdomains(bucket.endpoint));
  return bucket;
}

}  // namespace hivemend
