#include "catalog/glue/glue_api.h"
#include "catalog/glue/glue_copy.h"
#include "catalog/glue/glue_writer.h"
#include "model/location.h"

namespace hivemend {

extern const BackEnd kGlueBackEnd;

namespace {

/// On EMR, and in Glue's own jobs, the site's files put Glue's client in the place of Hive's.
Result<std::optional<Setting>> FindGlueClient(const Settings& site) {
  std::optional<Setting> factory = site.Find(
      {"hive.metastore.client.factory.class", "hive.imetastoreclient.factory.class", "metastore.client.class"});
  if (!factory || !factory->value.starts_with("com.amazonaws.glue.")) return std::nullopt;
  const std::optional<Setting> region =
      site.Find({"aws.region"}).or_else([] { return FromEnvironment({"AWS_REGION", "AWS_DEFAULT_REGION"}); });
  if (!region)
    return Invalid("{} names Glue, and nothing names its region; set AWS_REGION, or give -m glue://REGION",
                   factory->Origin());
  factory->value = JoinPath("glue://" + region->value, site.Value({"hive.metastore.glue.catalogid"}));
  return factory;
}

Result<MetastoreSource> LocateGlue(const Setting& url, const Access& access) {
  const Location given = Location::Parse(url.value);
  HM_ASSIGN(const std::string endpoint, GlueEndpoint(given.authority, access.site));
  const Location server = Location::Parse(endpoint);
  HM_ASSIGN(Endpoints servers, ParseEndpoints(server.authority, server.scheme == "http" ? 80 : 443));
  return MetastoreSource{.back_end = &kGlueBackEnd,
                         .name = given.ToString(),
                         .servers = std::move(servers),
                         .region = given.authority,
                         .database = given.path.substr(given.path.empty() ? 0 : 1)};
}

Strings GluePrivileges(CatalogWrite write) {
  if (write == CatalogWrite::kAddOrDropPartitions) return {"glue:BatchCreatePartition and BatchDeletePartition"};
  if (write == CatalogWrite::kCreateTable) return {"glue:CreateTable and DeleteTable"};
  return {"glue:UpdateTable, BatchGetPartition and BatchUpdatePartition; to get, update and delete column statistics"};
}

}  // namespace

const BackEnd kGlueBackEnd{.name = "glue",
                           .schemes = {"glue"},
                           .capabilities = {.fires_events = true,
                                            .opens_by_name = true,
                                            .renames_tables = false,
                                            .keeps_table_versions = true},
                           .find_in_site = FindGlueClient,
                           .locate = LocateGlue,
                           .copy = CopyFromGlue,
                           .open_writer = OpenGlueWriter,
                           .read_write_limits = ReadGlueLimits,
                           .open_events = NoEvents,
                           .privileges = GluePrivileges};

}  // namespace hivemend
