#include "operations/plan.h"

#include <algorithm>
#include <filesystem>

#include "base/wording.h"
#include "host/environment.h"
#include "operations/check_tables.h"
#include "operations/plan_options.h"
#include "operations/scanned_warehouse_view.h"
#include "repair/plan/compacting.h"
#include "repair/plan/planning.h"
#include "repair/plan/relocating.h"

namespace hivemend {

namespace {

/// One of the `plan` commands.
struct PlanKind {
  std::string command;
  SessionNeeds needs{.lineage = true, .only_around = true};
  bool is_for_engines = true;  ///< It changes what engines read.
  bool changes_metastore = true;
  Strings garbage_roots;
  std::function<Status(const PlanContext&, const std::vector<const TableOutline*>&, Plan&)> plan;
};

Plan EmptyPlan(const Session& session, const ScanRequest& request, const std::string& command) {
  const Report report = EmptyReport(session);
  const Warehouse& warehouse = *session.warehouse;
  return {.created_at = Now(),
          .created_by = WhoAndWhere(),
          .purpose = command + (request.tables.empty() ? "" : " " + Listed(request.tables)),
          .metastore = NameOf(warehouse.source()),
          .hive_version = warehouse.catalog().Info().hive_version,
          .warehouse = warehouse.resolver().warehouse().ToString(),
          .engines = report.engines,
          .switches = report.switches,
          .partition_filter = request.partitions,
          .depth = report.depth};
}

/// A server that was read for a few tables is read again, whole.
Result<References> ReferencesOf(const Warehouse& warehouse, const References::Scope& scope) {
  References::FileMemo memo;
  if (!scope.garbage_roots.empty() || !warehouse.IsLive()) return References::Read(warehouse, scope, memo);
  HM_ASSIGN(const std::unique_ptr<Warehouse> whole, warehouse.ReadAgain({.for_references = true}));
  return References::Read(*whole, scope, memo);
}

Result<Plan> MakePlan(const Connection& connection, const PlanRequest& request, const PlanKind& kind,
                      Observer& observer) {
  if (request.scan.engines.empty() && kind.is_for_engines)
    return Invalid(
        "a plan is proved for the engines that read the tables, so name them all: --engine "
        "hive-2.3,spark-3.5,trino-434, or `engine` in hivemend.toml");
  HM_ASSIGN(PlanOptions options, PlanOptionsOf(request, kind.command));
  options.drops_buckets = request.drops_buckets;
  options.cuts_nanoseconds = request.cuts_nanoseconds;
  HM_ASSIGN(const Session session, Session::Open(connection, request.scan, kind.needs, observer));
  const Warehouse& warehouse = *session.warehouse;
  HM_ASSIGN(const std::vector<const TableOutline*> tables, warehouse.Select(request.scan.tables));
  HM_TRY(session.CheckFilter(tables));
  HM_TRY(CheckOverrides(request, warehouse, options, tables));
  if (kind.needs.events) HM_TRY(session.UseEventsOf(options.named_tables));
  const BackEnd& back_end = *warehouse.source().back_end;
  HM_ASSIGN(WriteLimits limits, kind.changes_metastore
                                    ? back_end.read_write_limits(warehouse.source(), warehouse.access())
                                    : WriteLimits());

  Plan plan = EmptyPlan(session, request.scan, kind.command);
  ScanPass pass(session, kind.changes_metastore ? tables.size() : 0);
  const ScannedWarehouseView view(session, false);
  std::optional<Result<References>> references;
  const auto read_references = [&] {
    if (!references) references = ReferencesOf(warehouse, {plan.other_metastores, kind.garbage_roots});
    return references->transform([](const References& each) { return &each; });
  };
  const auto rules_for = [&](const std::string& table) { return session.RulesFor(table); };
  HM_TRY(kind.plan({pass.context, view, session.lineage, rules_for, std::move(options), back_end.capabilities,
                    std::move(limits), session.site.hadoop, read_references},
                   tables, plan));
  return plan;
}

/// As `apply` will find it again, from any directory.
Result<std::string> OtherMetastore(const std::string& given, const Access& access) {
  if (given.empty() || given == "-")
    return Invalid("--also-metastore: `apply` reads it again, so it must be a server or a file");
  HM_ASSIGN(const MetastoreSource source, LocateMetastore(given, access));
  if (source.IsLive()) return given;
  std::error_code failed;
  if (!std::filesystem::exists(given, failed)) return Invalid("--also-metastore {}: no such file", given);
  return std::filesystem::absolute(given, failed).string();
}

}  // namespace

Result<Plan> MakeRepairPlan(const Connection& connection, const PlanRequest& request, Observer& observer) {
  const auto repair = [](const PlanContext& context, const auto& tables, Plan& plan) {
    PlanRepairs(context, tables, plan);
    return Status();
  };
  return MakePlan(
      connection, request,
      {.command = "plan repair",
       .needs = {.lineage = true, .events = !request.scan.tables.empty(), .partition_drops = true, .only_around = true},
       .plan = repair},
      observer);
}

Result<Plan> MakeAlterPlan(const Connection& connection, PlanRequest request, const ScriptSources& sources,
                           Observer& observer) {
  if (!request.scan.partitions.empty())
    return Invalid("`plan alter` changes every partition, so it takes no --partition");
  HM_ASSIGN(const std::vector<ParsedScript> scripts, LoadScripts(sources, request.scan.scripts));
  HM_ASSIGN(const std::vector<TableAlterations> alterations, AlterationsIn(scripts));
  for (const TableAlterations& each : alterations) request.scan.tables.push_back(each.table);
  request.adds_columns = true;
  const auto alter = [&](const PlanContext& context, const auto&, Plan& plan) {
    return PlanAlterations(context, alterations, plan);
  };
  return MakePlan(connection, request, {.command = "plan alter", .plan = alter}, observer);
}

Result<Plan> MakeReorderPlan(const Connection& connection, const PlanRequest& request, const ReorderRequest& reorder,
                             Observer& observer) {
  if (!request.scan.partitions.empty())
    return Invalid("`plan reorder` changes every partition, so it takes no --partition; `rehearse` tries it on some");
  if (reorder.columns.empty() == reorder.moved.empty())
    return Invalid("`plan reorder` takes either --columns with every column, or --move with --after or --first");
  if (reorder.moved.empty() && (reorder.is_first || !reorder.after.empty()))
    return Invalid("--after and --first go with --move, and not with --columns");
  if (!reorder.moved.empty() && reorder.is_first != reorder.after.empty())
    return Invalid("--move takes either --after COLUMN or --first");
  if (request.compacts && (request.as_hiveql || request.via.value_or(Via::kRewrite) != Via::kRewrite))
    return Invalid("--compact merges the files that hivemend rewrites, so it takes no other --via and no --emit");
  const auto plan_order = [&](const PlanContext& context, const auto&, Plan& plan) -> Status {
    HM_ASSIGN(const TableOutline* const outline, context.scan.warehouse.Find(request.scan.tables.at(0)));
    HM_ASSIGN(const Table table, context.scan.warehouse.catalog().ReadTable(*outline));
    HM_ASSIGN(const Reorder order, ReorderOf(reorder, table));
    PlanReorder(context, *outline, table, order, plan);
    return {};
  };
  return MakePlan(connection, request, {.command = "plan reorder", .plan = plan_order}, observer);
}

Result<Plan> MakeCompactionPlan(const Connection& connection, PlanRequest request, Observer& observer) {
  if (request.as_hiveql)
    return Invalid("`plan compact` has no SQL: Hive's CONCATENATE verifies nothing, and cannot be undone");
  request.compacts = true;
  // It holds for each partition, and not for the table.
  const std::int64_t quiet_seconds =
      std::exchange(request.quiet_seconds, std::nullopt).value_or(kDefaultQuietForCompaction);
  const auto compact = [&](const PlanContext& context, const auto& tables, Plan& plan) {
    PlanCompactions(context, tables, quiet_seconds, plan);
    return Status();
  };
  return MakePlan(connection, request, {.command = "plan compact", .plan = compact}, observer);
}

Result<Plan> MakeMigrationPlan(const Connection& connection, const PlanRequest& request, Observer& observer) {
  if (request.as_hiveql) return Invalid("`plan migrate` has no SQL: it writes Iceberg's metadata itself");
  if (!request.scan.partitions.empty()) return Invalid("`plan migrate` takes whole tables, so it takes no --partition");
  const auto migrate = [](const PlanContext& context, const auto& tables, Plan& plan) {
    PlanMigrations(context, tables, plan);
    return Status();
  };
  return MakePlan(connection, request, {.command = "plan migrate", .plan = migrate}, observer);
}

Result<Plan> MakeRenamePlan(const Connection& connection, PlanRequest request, const std::string& new_name,
                            Observer& observer) {
  if (!request.scan.partitions.empty())
    return Invalid("`plan rename` moves every partition, so it takes no --partition");
  request.scan.depth = Depth::kListing;
  const auto rename = [&](const PlanContext& context, const auto&, Plan& plan) -> Status {
    HM_ASSIGN(const TableOutline* const outline, context.scan.warehouse.Find(request.scan.tables.at(0)));
    HM_ASSIGN(const std::string full_name, NewTableName(new_name, outline->table.database));
    plan.purpose += " " + full_name;
    return PlanRename(context, outline->table.FullName(), full_name, plan);
  };
  return MakePlan(connection, request, {.command = "plan rename", .plan = rename}, observer);
}

Result<Plan> MakeRelocationPlan(const Connection& connection, PlanRequest request, PrefixChange change,
                                Observer& observer) {
  if (request.as_hiveql) return Invalid("`plan relocate` has no SQL: HiveQL cannot change all of these locations");
  if (request.quiet_seconds)
    return Invalid("`plan relocate` compares the listings themselves, so it takes no --quiet-for");
  if (!request.scan.partitions.empty())
    return Invalid("`plan relocate` changes whole tables, so it takes no --partition");
  for (std::string* prefix : {&change.from, &change.to}) {
    if (WithoutCredentials(*prefix) != *prefix)
      return Invalid("{}: give it without its keys", WithoutCredentials(*prefix));
    const Location parsed = Location::Parse(*prefix);
    if (parsed.scheme.empty() || (parsed.authority.empty() && parsed.path.empty()))
      return Invalid("{}: expected a full URI, such as hdfs://nameservice1 or s3a://bucket/warehouse", *prefix);
    *prefix = WithoutEndSlash(*prefix);
  }
  if (change.from == change.to) return Invalid("the old prefix and the new are the same");
  request.scan.depth = Depth::kMetastore;
  const Strings& patterns = request.scan.tables;
  const auto relocate = [&](const PlanContext& context, const auto& tables, Plan& plan) {
    std::vector<Database> databases = context.scan.warehouse.databases();
    std::erase_if(databases, [&](const Database& database) {
      return !patterns.empty() && std::ranges::none_of(patterns, [&](const std::string& pattern) {
        return !pattern.contains('.') && PatternCovers(pattern, database.name + ".table");
      });
    });
    plan.purpose =
        fmt::format("plan relocate {} {}{}", change.from, change.to, patterns.empty() ? "" : " " + Listed(patterns));
    return PlanRelocation(context, tables, databases, change, patterns.empty(), plan);
  };
  return MakePlan(
      connection, request,
      {.command = "plan relocate", .needs = {.references = true}, .is_for_engines = false, .plan = relocate}, observer);
}

Result<Plan> MakeCleanPlan(const Connection& connection, const PlanRequest& request, const CleanRequest& clean,
                           Observer& observer) {
  if (!request.scan.partitions.empty())
    return Invalid("`plan clean` must know every partition, so it takes no --partition");
  CleaningOptions options{.sees_all_tables = clean.sees_all_tables};
  for (const std::string& root : clean.roots) {
    if (root.empty() || (Location::Parse(root).scheme.empty() && !root.starts_with('/')))
      return Invalid("--root {}: spell it as the metastore spells locations", root);
    options.roots.push_back(WithoutCredentials(root));
  }
  const auto plan_cleaning = [&](const PlanContext& context, const auto&, Plan& plan) -> Status {
    for (const std::string& other : clean.other_metastores) {
      HM_ASSIGN(plan.other_metastores.emplace_back(), OtherMetastore(other, context.scan.warehouse.access()));
    }
    plan.purpose += " " + Listed(options.roots);
    plan.older_than = std::max(clean.older_than, request.quiet_seconds.value_or(0));
    PlanCleaning(context, options, plan);
    return {};
  };
  return MakePlan(connection, request,
                  {.command = "plan clean",
                   .needs = {.references = true},
                   .is_for_engines = false,
                   .changes_metastore = false,
                   .garbage_roots = clean.roots,
                   .plan = plan_cleaning},
                  observer);
}

}  // namespace hivemend
