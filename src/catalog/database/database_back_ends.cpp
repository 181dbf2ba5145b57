#include "catalog/database/database_back_ends.h"

#include <algorithm>

#include "catalog/database/database_copy.h"
#include "catalog/database/database_events.h"
#include "catalog/rows/sql_writer.h"
#include "model/partition_name.h"
#include "site/secrets.h"

namespace hivemend {

namespace {

constexpr const char* kJdbcUrl = "javax.jdo.option.ConnectionURL";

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
  const bool mysql = source.back_end == &kMySqlBackEnd;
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

Result<MetastoreSource> ParseJdbcUrl(std::string_view url, const Access& access) {
  const std::size_t end = url.find("://");
  if (end == std::string_view::npos) return Invalid("it names no server");
  const bool is_mysql = std::ranges::contains(kMySqlBackEnd.schemes, SchemeOfMetastore(url));
  MetastoreSource source{.back_end = is_mysql ? &kMySqlBackEnd : &kPostgreSqlBackEnd};
  HM_TRY(ParseDatabaseUrl(url.substr(end + 3), access, source));
  return source;
}

/// The site's account is offered only to the site's own database server.
Status CompleteAccount(MetastoreSource& source, const Access& access) {
  const Result<MetastoreSource> own = ParseJdbcUrl(access.site.Value({kJdbcUrl}), access);
  const bool is_own = own && std::ranges::all_of(source.servers, [&](const Endpoint& server) {
                        return std::ranges::contains(own->servers, server.ToString(), &Endpoint::ToString);
                      });
  if (is_own) {
    const std::string user = own->user.empty() ? access.site.Value({"javax.jdo.option.ConnectionUserName"}) : own->user;
    if (source.user.empty()) source.user = user;
    if (source.user == user) source.password = own->password;
    if (source.user == user && source.password.empty() && access.password.empty()) {
      HM_ASSIGN(const std::optional<Setting> kept,
                FindSecret(access.site, {"javax.jdo.option.ConnectionPassword"}, {}, &source.unread_store));
      if (kept) source.password = kept->value;
    }
  }
  if (!access.password.empty()) source.password = access.password;
  return {};
}

Result<std::optional<Setting>> FindJdbcUrl(const Settings& site) { return site.Find({kJdbcUrl}); }

Result<MetastoreSource> LocateDatabase(const Setting& url, const Access& access) {
  HM_ASSIGN(MetastoreSource source, ParseJdbcUrl(url.value, access));
  if (url.source.empty() && !source.password.empty())
    return Invalid("a password in the URL shows in the process list; put it in HIVEMEND_PASSWORD or a --password-file");
  HM_TRY(CompleteAccount(source, access));
  return source;
}

Strings DatabasePrivileges(CatalogWrite write) {
  if (write == CatalogWrite::kAddOrDropPartitions)
    return {
        "INSERT, UPDATE and DELETE on PARTITIONS, PARTITION_KEY_VALS, SERDES, SD_PARAMS, BUCKETING_COLS, SORT_COLS, "
        "PART_PRIVS and PART_COL_PRIVS"};
  if (write == CatalogWrite::kCreateTable)
    return {
        "INSERT, UPDATE and DELETE on TBLS, SERDES, SD_PARAMS, BUCKETING_COLS, SORT_COLS, TBL_PRIVS and TBL_COL_PRIVS"};
  return {"SELECT on the metastore's tables, UPDATE on SERDES, and UPDATE on TBLS and PARTITIONS to lock rows",
          "INSERT, UPDATE and DELETE on SDS, CDS, COLUMNS_V2, TABLE_PARAMS, PARTITION_PARAMS, SERDE_PARAMS, "
          "TAB_COL_STATS, PART_COL_STATS, PARTITION_KEYS, KEY_CONSTRAINTS and SEQUENCE_TABLE"};
}

BackEnd DatabaseBackEnd(std::string_view name, std::string_view other_scheme) {
  return {.name = name,
          .schemes = {name, other_scheme},
          .capabilities = {},
          .find_in_site = FindJdbcUrl,
          .locate = LocateDatabase,
          .copy = CopyFromDatabase,
          .open_writer = OpenSqlWriter,
          .read_write_limits = NoWriteLimits,
          .open_events = OpenDatabaseEvents,
          .privileges = DatabasePrivileges};
}

}  // namespace

const BackEnd kMySqlBackEnd = DatabaseBackEnd("mysql", "mariadb");
const BackEnd kPostgreSqlBackEnd = DatabaseBackEnd("postgresql", "postgres");

}  // namespace hivemend
