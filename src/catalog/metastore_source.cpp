#include "catalog/metastore_source.h"

#include <algorithm>
#include <filesystem>

#include "model/location.h"
#include "model/partition_name.h"
#include "model/table.h"

namespace hivemend {
namespace {

/// Keys are in lower case, without the dashes and underscores by which clients differ.
Parameters ParseOptions(std::string_view query) {
  Parameters options;
  for (const std::string_view option : Split(query, '&')) {
    const std::size_t equals = std::min(option.find('='), option.size());
    std::string key = Lower(Trim(option.substr(0, equals)));
    if (key.starts_with("amp;")) key.erase(0, 4);  // Copied out of XML by hand.
    std::erase_if(key, [](char c) { return c == '-' || c == '_'; });
    options[key] = UnescapePathName(option.substr(std::min(equals + 1, option.size())));
  }
  return options;
}

Result<TlsMode> TlsModeIn(const Parameters& options, bool has_authority) {
  const std::string mode = ReplaceAll(Lower(Lookup(options, "sslmode")), "_", "-");
  if (mode == "disable" || mode == "disabled") return TlsMode::kDisable;
  if (mode == "allow" || mode == "prefer" || mode == "preferred") return TlsMode::kPrefer;
  if (mode == "require" || mode == "required" || mode == "trust") return TlsMode::kRequire;
  if (mode == "verify-ca") return TlsMode::kVerifyAuthority;
  if (mode == "verify-full" || mode == "verify-identity") return TlsMode::kVerifyHost;
  if (!mode.empty()) return Invalid("sslmode is disable, prefer, require, verify-ca or verify-full");
  if (has_authority || IsTrue(options, "verifyservercertificate") || IsTrue(options, "ssl"))
    return TlsMode::kVerifyHost;
  // MySQL 8 may refuse a first login without TLS, so useSSL=false, which sites set to quiet a warning, is not obeyed.
  return IsTrue(options, "usessl") || IsTrue(options, "requiressl") ? TlsMode::kRequire : TlsMode::kPrefer;
}

/// `url` is what follows "scheme://".
Status ParseDatabaseUrl(std::string_view url, const Access& access, MetastoreSource& source) {
  const std::size_t query = std::min(url.find('?'), url.size());
  const Parameters options = ParseOptions(url.substr(std::min(query + 1, url.size())));
  const std::size_t at = url.substr(0, query).rfind('@');
  const std::string_view account = at == std::string_view::npos ? "" : url.substr(0, at);
  const std::string_view place = url.substr(0, query).substr(at + 1);
  const std::size_t colon = std::min(account.find(':'), account.size());
  source.user = UnescapePathName(account.substr(0, colon));
  source.password = UnescapePathName(account.substr(std::min(colon + 1, account.size())));
  if (source.user.empty()) source.user = Lookup(options, "user");
  if (source.password.empty()) source.password = Lookup(options, "password");
  const std::size_t slash = std::min(place.find('/'), place.size());
  const bool mysql = source.kind == MetastoreSource::Kind::kMySql;
  HM_ASSIGN(source.servers, ParseEndpoints(place.substr(0, slash), mysql ? 3306 : 5432));
  source.database = UnescapePathName(place.substr(std::min(slash + 1, place.size())));
  if (source.database.empty())
    return Invalid("it names no database, as in {}://USER@HOST/hive", mysql ? "mysql" : "postgresql");
  source.schema = Lookup(options, options.contains("schema") ? "schema" : "currentschema");
  source.ca_file = Lookup(options, options.contains("sslca") ? "sslca" : "sslrootcert");
  HM_ASSIGN(source.tls, TlsModeIn(options, !source.ca_file.empty() || !access.ca_file.empty()));
  source.name = fmt::format("{}://{}", mysql ? "mysql" : "postgresql", place);
  return {};
}

Result<MetastoreSource> ParseUrl(std::string_view url, const Access& access) {
  const std::size_t end = url.find("://");
  std::string scheme = Lower(url.substr(0, std::min(end, url.find(':', 5))));
  if (scheme.starts_with("jdbc:")) scheme.erase(0, 5);
  MetastoreSource source;
  if (end != std::string_view::npos && scheme == "thrift") {
    source.kind = MetastoreSource::Kind::kThrift;
    HM_ASSIGN(source.servers, ParseEndpoints(url, 9083));
    source.name = url;
    return source;
  }
  if (end == std::string_view::npos || !Contains({"mysql", "mariadb", "postgresql", "postgres"}, scheme)) {
    return Unsupported(
        "a metastore on {} cannot be read; give thrift://, mysql:// or postgresql://, a dump or a snapshot", scheme);
  }
  source.kind = scheme.starts_with('m') ? MetastoreSource::Kind::kMySql : MetastoreSource::Kind::kPostgreSql;
  HM_TRY(ParseDatabaseUrl(url.substr(end + 3), access, source));
  return source;
}

/// The site's account is offered only to the site's own database server.
void CompleteAccount(MetastoreSource& source, const Access& access) {
  const Result<MetastoreSource> own = ParseUrl(access.site.Value({"javax.jdo.option.ConnectionURL"}), access);
  const bool is_own = own && std::ranges::all_of(source.servers, [&](const Endpoint& server) {
                        return std::ranges::contains(own->servers, server.ToString(), &Endpoint::ToString);
                      });
  if (is_own) {
    const std::string user = own->user.empty() ? access.site.Value({"javax.jdo.option.ConnectionUserName"}) : own->user;
    if (source.user.empty()) source.user = user;
    if (source.user == user) {
      source.password =
          own->password.empty() ? access.site.Value({"javax.jdo.option.ConnectionPassword"}) : own->password;
    }
  }
  if (!access.password.empty()) source.password = access.password;
}

Result<MetastoreSource> FromSite(const Access& access) {
  std::optional<Setting> setting = access.site.Find({"metastore.thrift.uris", "hive.metastore.uris"});
  if (setting && EqualsIgnoringCase(
                     access.site.Value({"metastore.service.discovery.mode", "hive.metastore.service.discovery.mode"}),
                     "zookeeper")) {
    return Unsupported("{} lists ZooKeeper servers, which hivemend does not ask; give -m thrift://HOST:9083",
                       setting->Origin());
  }
  if (!setting) setting = access.site.Find({"javax.jdo.option.ConnectionURL"});
  if (!setting) {
    return Fail(
        ErrorKind::kAbsent,
        "give -m: thrift://HOST:9083, mysql://USER@HOST/DB, postgresql://USER@HOST/DB, a dump or a snapshot; or "
        "a --conf-dir whose hive-site.xml has hive.metastore.uris");
  }
  Result<MetastoreSource> source = ParseUrl(setting->value, access);
  if (!source) return Within(setting->Origin(), source.error());
  source->origin = setting->Origin();
  return source;
}

}  // namespace

Result<MetastoreSource> LocateMetastore(const std::string& given, const Access& access) {
  if (!given.empty() && !given.contains("://") && !given.starts_with("jdbc:")) return MetastoreSource{.name = given};
  Result<MetastoreSource> source = given.empty() ? FromSite(access) : ParseUrl(given, access);
  if (!source) return given.empty() ? source : Within("--metastore", source.error());
  if (!given.empty() && !source->password.empty()) {
    return Invalid(
        "--metastore: a password in the URL shows in the process list; put it in HIVEMEND_PASSWORD or a "
        "--password-file");
  }
  if (source->kind != MetastoreSource::Kind::kThrift) CompleteAccount(*source, access);
  return source;
}

MetastoreName NameOf(const MetastoreSource& source) {
  MetastoreName name{std::array{"file", "thrift", "mysql", "postgresql"}.at(std::to_underlying(source.kind)),
                     source.name};
  for (Endpoint server : source.servers) {
    server.host = server.host == "127.0.0.1" ? "localhost" : Lower(server.host);
    name.addresses.push_back(JoinPath(JoinPath(server.ToString(), source.database), source.schema));
  }
  if (std::error_code failed; !source.IsLive())
    name.addresses = {std::filesystem::weakly_canonical(std::filesystem::absolute(source.name, failed), failed)};
  return name;
}

}  // namespace hivemend
