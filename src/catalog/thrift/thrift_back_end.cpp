#include "catalog/back_end.h"
#include "catalog/thrift/module.h"
#include "types/datetime.h"

namespace hivemend {

extern const BackEnd kThriftBackEnd;

namespace {

Result<std::optional<Setting>> FindThriftUris(const Settings& site) {
  std::optional<Setting> uris = site.Find({"metastore.thrift.uris", "hive.metastore.uris"});
  const std::string discovery =
      site.Value({"metastore.service.discovery.mode", "hive.metastore.service.discovery.mode"});
  if (uris && EqualsIgnoringCase(discovery, "zookeeper"))
    return Unsupported("{} lists ZooKeeper servers, which hivemend does not ask; give -m thrift://HOST:9083",
                       uris->Origin());
  return uris;
}

Result<MetastoreSource> LocateThrift(const Setting& url, const Access& /*access*/) {
  HM_ASSIGN(Endpoints servers, ParseEndpoints(url.value, 9083));
  return MetastoreSource{.back_end = &kThriftBackEnd, .name = url.value, .servers = std::move(servers)};
}

Result<MetastoreCopy> CopyThroughThrift(const MetastoreSource& source, const Access& access, const CopyScope& scope) {
  const std::int64_t began = Now();
  HM_ASSIGN(SqliteDatabase database, Module<ThriftModule>().copy(source, access, scope));
  return MetastoreCopy{std::move(database), began};
}

Result<std::unique_ptr<CatalogWriter>> WriterThroughThrift(const MetastoreSource& source, const Access& access,
                                                           bool writes) {
  return Module<ThriftModule>().open_writer(source, access, writes);
}

Result<WriteLimits> LimitsThroughThrift(const MetastoreSource& source, const Access& access) {
  return Module<ThriftModule>().read_write_limits(source, access);
}

Result<std::unique_ptr<EventLog>> EventsThroughThrift(const MetastoreSource& source, const Access& access) {
  return Module<ThriftModule>().open_events(source, access);
}

Strings ThriftPrivileges(CatalogWrite write) {
  if (write == CatalogWrite::kAddOrDropPartitions)
    return {"add and drop each table's partitions, and list and restore their grants"};
  if (write == CatalogWrite::kCreateTable) return {"create and drop a table in each table's database"};
  return {"ALTER on each table; under storage-based authorization, write access to its directory"};
}

}  // namespace

const BackEnd kThriftBackEnd{.name = "thrift",
                             .schemes = {"thrift"},
                             .capabilities = {.fires_events = true,
                                              .opens_by_name = true,
                                              .may_garble_text = true,
                                              .may_move_directories = true,
                                              .makes_directories = true,
                                              .copies_grants = true,
                                              .renames_strand_statistics = true},
                             .find_in_site = FindThriftUris,
                             .locate = LocateThrift,
                             .copy = CopyThroughThrift,
                             .open_writer = WriterThroughThrift,
                             .read_write_limits = LimitsThroughThrift,
                             .open_events = EventsThroughThrift,
                             .privileges = ThriftPrivileges};

}  // namespace hivemend
