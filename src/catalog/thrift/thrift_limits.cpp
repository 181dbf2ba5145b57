#include "catalog/thrift/thrift_limits.h"

#include "catalog/thrift/metastore_api.h"

namespace hivemend {

namespace {

Status ReadRulesOfHive4(const MetastoreApi& api, WriteLimits& limits) {
  limits.clears_partition_statistics =
      api.Setting("hive.metastore.colstats.retain.on.column.removal", "true").transform(Lower) == "false";
  HM_ASSIGN(const std::string transformer, api.Setting("metastore.metadata.transformer.class", ""));
  if (!transformer.contains("MetastoreDefaultTransformer")) return {};
  HM_ASSIGN(limits.managed_root, api.Setting("metastore.warehouse.dir", ""));
  HM_ASSIGN(const std::string external_root, api.Setting("metastore.warehouse.external.dir", ""));
  HM_ASSIGN(const std::string by_tenant, api.Setting("metastore.warehouse.tenant.colocation", "false"));
  limits.keeps_external_out = !external_root.empty();
  limits.keeps_to_database = EqualsIgnoringCase(by_tenant, "true");
  return {};
}

}  // namespace

Result<WriteLimits> ReadThriftLimits(const MetastoreSource& source, const Access& access) {
  HM_ASSIGN(const std::shared_ptr<ThriftSession> session, ThriftSession::Create(source, access));
  HM_ASSIGN(const MetastoreApi api, MetastoreApi::Probe(*session));
  HM_ASSIGN(const std::string checks,
            api.Setting("hive.metastore.disallow.incompatible.col.type.changes", api.major() < 2 ? "false" : "true"));
  WriteLimits limits{.checks_types = !EqualsIgnoringCase(checks, "false"),
                     .moves_databases = api.major() >= 3,
                     .moves_resources = false};
  if (api.major() >= 4) HM_TRY(ReadRulesOfHive4(api, limits));
  limits.check_write = [session, api](const Table& table, bool changes_columns) -> Status {
    HM_TRY(CheckThriftWrites(api.Version()));
    HM_TRY(CheckTypeSurvives(api.Version(), StateOf(table)));
    HM_ASSIGN(const bool has_constraints,
              changes_columns ? api.HasConstraints(api.DatabaseNamed(table.database), table.name) : false);
    if (!has_constraints) return {};
    return Invalid(
        "the table has constraints, and the Thrift server loses them or refuses when the columns change; give -m with "
        "the metastore's database, where they are kept");
  };
  return limits;
}

Status CheckThriftWrites(std::string_view version) {
  if (version >= "2") return {};
  return Unsupported(
      "the server of Hive 1 rewrites statistics at every alter, which no undo could reverse; give -m with its "
      "database, or use --emit sql");
}

Status CheckTypeSurvives(std::string_view version, const State& table) {
  const std::string_view type = Lookup(table, state::kType);
  const std::string_view mark = Lookup(table, "parameter:EXTERNAL");
  const bool external = version < "3" ? mark == "TRUE" : EqualsIgnoringCase(mark, "true");
  if (type != (external ? "MANAGED_TABLE" : "EXTERNAL_TABLE")) return {};
  return Unsupported(
      "its type is {} and its parameter EXTERNAL is '{}', so any write through Thrift would make it {}; give -m with "
      "the database",
      type, mark, external ? "external" : "managed");
}

}  // namespace hivemend
