#include "catalog/metastore_source.h"

#include <algorithm>
#include <filesystem>

#include "catalog/back_end.h"
#include "model/location.h"

namespace hivemend {

namespace {

Result<MetastoreSource> LocateByUrl(const Setting& url, const Access& access) {
  const std::string scheme = SchemeOfMetastore(url.value);
  Strings known;
  for (const BackEnd* back_end : BackEnds()) {
    if (url.value.contains("://") && std::ranges::contains(back_end->schemes, scheme))
      return back_end->locate(url, access);
    if (!back_end->schemes.empty()) known.push_back(fmt::format("{}://", back_end->schemes[0]));
  }
  return Unsupported("a metastore on {} cannot be read; give {}, a dump or a snapshot", scheme, Join(known, ", "));
}

Result<MetastoreSource> LocateInSite(const Access& access) {
  for (const BackEnd* back_end : BackEnds()) {
    HM_ASSIGN(const std::optional<Setting> url, back_end->find_in_site(access.site));
    if (!url) continue;
    Result<MetastoreSource> source = LocateByUrl(*url, access);
    if (!source) return Within(url->Origin(), source.error());
    source->origin = url->Origin();
    return source;
  }
  return Fail(ErrorKind::kAbsent,
              "give -m: thrift://HOST:9083, mysql://USER@HOST/DB, postgresql://USER@HOST/DB, glue://REGION, a dump or "
              "a snapshot; or "
              "a --conf-dir whose hive-site.xml has hive.metastore.uris");
}

}  // namespace

bool MetastoreSource::IsLive() const { return back_end->capabilities.is_live; }

std::string MetastoreSource::Described() const {
  Strings notes;
  if (!origin.empty()) notes.push_back("from " + origin);
  if (password.empty() && !unread_store.empty()) notes.push_back("its password may be in " + unread_store);
  return notes.empty() ? name : fmt::format("{} ({})", name, Join(notes, "; "));
}

std::string SchemeOfMetastore(std::string_view url) {
  const std::string scheme = Lower(url.substr(0, std::min(url.find("://"), url.find(':', 5))));
  return scheme.starts_with("jdbc:") ? scheme.substr(5) : scheme;
}

Result<MetastoreSource> LocateMetastore(const std::string& given, const Access& access) {
  if (given.empty()) return LocateInSite(access);
  if (!given.contains("://") && !given.starts_with("jdbc:")) return MetastoreSource{.name = given};
  Result<MetastoreSource> source = LocateByUrl({.value = given}, access);
  return source ? source : Within("--metastore", source.error());
}

MetastoreName NameOf(const MetastoreSource& source) {
  MetastoreName name{std::string(source.back_end->name), source.name};
  for (Endpoint server : source.servers) {
    server.host = server.host == "127.0.0.1" ? "localhost" : Lower(server.host);
    name.addresses.push_back(
        JoinPath(JoinPath(JoinPath(server.ToString(), source.region), source.database), source.schema));
  }
  if (std::error_code failed; !source.IsLive())
    name.addresses = {std::filesystem::weakly_canonical(std::filesystem::absolute(source.name, failed), failed)};
  return name;
}

}  // namespace hivemend
