#include "storage/s3/bucket_site.h"

#include <algorithm>
#include <array>

#include "host/environment.h"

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

std::optional<Setting> FromEnvironment(const Strings& names) {
  for (const std::string& name : names) {
    if (std::string value = Environment(name); !value.empty()) return Setting{name, value, "the environment"};
  }
  return std::nullopt;
}

/// Endpoints such as s3.eu-west-1.amazonaws.com and obs.cn-north-4.myhuaweicloud.com name the region to sign for.
std::string RegionIn(std::string_view endpoint) {
  for (std::string_view label : Split(endpoint, '.')) {
    if (label.starts_with("s3-") || label.starts_with("oss-")) label.remove_prefix(label.find('-') + 1);
    if (label.ends_with("-internal")) label.remove_suffix(9);
    if (label.size() > 4 && IsLetter(label[0]) && IsLetter(label[1]) && label[2] == '-') return std::string(label);
  }
  return "";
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
  const auto find = [&](std::string_view key, const Strings& older = {}) {
    Strings keys{fmt::format("fs.{}.bucket.{}.{}", connector.prefix, name, key),
                 fmt::format("fs.{}.{}", connector.prefix, key)};
    if (is_s3) keys.append_range(older);
    return site.Find(keys);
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
  const std::optional<Setting> key = find(connector.access_key, {"fs.s3n.awsAccessKeyId", "fs.s3.awsAccessKeyId"});
  const std::optional<Setting> provider = or_variable(
      find("aws.credentials.provider"), {"AWS_ACCESS_KEY_ID", "AWS_PROFILE", "AWS_WEB_IDENTITY_TOKEN_FILE"});
  const std::optional<Setting>& origin = endpoint || !is_s3 ? endpoint : key ? key : provider ? provider : region;
  if (!origin || name.empty()) {
    return Fail(ErrorKind::kUnreadable, "set fs.{}.{} and its keys in core-site.xml{}", connector.prefix,
                connector.endpoint, is_s3 ? ", or AWS_PROFILE or AWS_ACCESS_KEY_ID" : "");
  }
  BucketSite bucket{
      .name = location.scheme + "://" + name,
      .bucket = name,
      .endpoint = value(endpoint),
      .region = value(region),
      .tls = Lower(value(find(connector.tls))) != "false",
      .access_key = value(key),
      .secret_key = value(find(connector.secret_key, {"fs.s3n.awsSecretAccessKey", "fs.s3.awsSecretAccessKey"})),
      .session_token = value(find(connector.session_token)),
      .origin = origin->Origin()};
  if (bucket.endpoint.contains("://")) {
    const Location url = Location::Parse(bucket.endpoint);
    bucket.tls = url.scheme == "https";
    bucket.endpoint = url.authority;
  }
  if (bucket.region.empty()) bucket.region = RegionIn(bucket.endpoint);
  if (bucket.endpoint == "s3.amazonaws.com") bucket.endpoint.clear();
  bucket.virtual_hosts =
      !is_s3 && !HasNoSubdomains(bucket.endpoint) && Lower(value(find("path.style.access"))) != "true";
  return bucket;
}

}  // namespace hivemend
