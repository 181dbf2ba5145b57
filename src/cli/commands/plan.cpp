#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "base/environment.h"
#include "base/output_file.h"
#include "base/wording.h"
#include "catalog/snapshot.h"
#include "cli/check_run.h"
#include "cli/commands/commands.h"
#include "cli/output.h"
#include "cli/plan_options.h"
#include "cli/progress_bar.h"
#include "cli/real_surroundings.h"
#include "cli/scripts.h"
#include "cli/state_directory.h"
#include "model/datetime.h"
#include "repair/plan/cleaning.h"
#include "repair/plan/hiveql.h"
#include "repair/plan/planning.h"
#include "report/plan_json.h"
#include "report/plan_script.h"
#include "report/plan_text.h"

namespace hivemend {
namespace {

Plan EmptyPlan(const Arguments& arguments, const Session& session) {
  const Report report = EmptyReport(session);
  const Warehouse& warehouse = *session.warehouse;
  return {.created_at = Now(),
          .created_by = WhoAndWhere(),
          .purpose = arguments.command + (arguments.subjects.empty() ? "" : " " + Listed(arguments.subjects)),
          .metastore = NameOf(warehouse.source()),
          .hive_version = warehouse.catalog().Info().hive_version,
          .warehouse = warehouse.resolver().warehouse().ToString(),
          .engines = report.engines,
          .switches = report.switches,
          .partition_filter = arguments.partitions,
          .depth = report.depth};
}

/// A server that was read for a few tables is read again, whole.
Result<References> ReferencesOf(const Warehouse& warehouse, const References::Scope& scope) {
  References::FileMemo memo;
  if (!scope.garbage_roots.empty() || !warehouse.IsLive()) return References::Read(warehouse, scope, memo);
  HM_ASSIGN(const std::unique_ptr<Warehouse> whole, warehouse.ReadAgain({.for_references = true}));
  return References::Read(*whole, scope, memo);
}

Status EmitHiveQl(const Arguments& arguments, const Plan& plan) {
  HM_ASSIGN(const HiveQl sql, HiveQlFor(plan));
  if (!WantsFormat(arguments, "json")) return WriteResult(arguments, ScriptOf(plan, sql.statements, sql.rollback));
  Plan sealed = plan;
  return WriteResult(arguments,
                     Seal(sealed).Set("sql", sql.statements).Set("rollback_sql", sql.rollback).Dump(1) + "\n");
}

void WriteHowToApply(Page& page, Arguments arguments, const Plan& plan) {
  const bool is_copy = !plan.metastore.IsLive();
  if (is_copy && !IsSnapshot(arguments.metastore)) {
    page.Line({"A dump cannot be changed. To try the plan on a snapshot of it:"});
    page.Line({{"$ hivemend snapshot -o snapshot.db" + OptionText("-m", {arguments.metastore}), Style::kCyan}});
    arguments.metastore = "snapshot.db";
    arguments.connection_options = ConnectionOptions(arguments);
  }
  const bool needs_sandbox = is_copy && plan.ChangesFiles();
  if (needs_sandbox) page.Line({"It changes files, so DIR must hold a copy of them, to which --map leads."});
  page.Line({{fmt::format("$ hivemend apply {}{}{}{}", ShellQuoted(arguments.output),
                          plan.RequiresOffline() ? " --offline" : "", needs_sandbox ? " --sandbox DIR" : "",
                          arguments.connection_options + StateOption(arguments)),
              Style::kCyan}});
}

// What -o names is the plan itself, whatever is printed.
Status SaveAndShow(const Arguments& arguments, Plan& plan) {
  const Json json = Seal(plan);
  Arguments shown = arguments;
  const bool saves = !arguments.output.empty() && (arguments.emit.empty() || arguments.output.ends_with(".json"));
  if (saves) {
    HM_TRY(WriteResult(arguments, json.Dump(1) + "\n"));
    if (arguments.output == "-") return {};
    shown.output.clear();
  }
  if (!arguments.emit.empty()) return EmitHiveQl(shown, plan);
  return Emit(
      shown, [&] { return Json(json); },
      [&](Page& page) {
        WritePlan(page, plan);
        if (plan.steps.empty()) return;
        saves ? WriteHowToApply(page, arguments, plan) : page.Line({"Save it with -o PLAN.json, to apply it."});
      });
}

using Planner = std::function<Status(const PlanContext&, const std::vector<const TableOutline*>&, Plan&)>;

Result<ExitCode> MakePlan(const Arguments& arguments, const Planner& planner) {
  const bool cleans = arguments.command == "plan clean";
  if (arguments.engines.empty() && !cleans)
    return Invalid(
        "a plan is proved for the engines that read the tables, so name them all: --engine "
        "hive-2.3,spark-3.5,trino-434, or `engine` in hivemend.toml");
  HM_ASSIGN(PlanOptions options, PlanOptionsOf(arguments));
  HM_ASSIGN(const Session session, Session::Open(arguments));
  HM_ASSIGN(const std::vector<const TableOutline*> tables, session.warehouse->Select(arguments.subjects));
  HM_TRY(session.CheckFilter(tables));
  HM_TRY(CheckUsersWord(arguments, session, options, tables));
  HM_ASSIGN(WriteLimits limits,
            cleans ? WriteLimits() : WriteLimits::Of(session.warehouse->source(), session.warehouse->access()));
  Plan plan = EmptyPlan(arguments, session);
  {
    Workers workers(session.jobs);
    ScanProgress progress;
    const ProgressBar bar(progress, cleans ? 0 : tables.size());
    const ScanContext scan{*session.warehouse, session.scan, workers, progress};
    const RealSurroundings surroundings(session, false);
    std::optional<Result<References>> references;
    const PlanContext context{scan,
                              surroundings,
                              session.lineage,
                              [&](const std::string& table) { return session.RulesFor(table); },
                              std::move(options),
                              std::move(limits),
                              session.site.hadoop,
                              [&] {
                                if (!references)
                                  references =
                                      ReferencesOf(*session.warehouse, {plan.other_metastores, arguments.roots});
                                return references->transform([](const References& each) { return &each; });
                              }};
    HM_TRY(planner(context, tables, plan));
  }
  HM_TRY(SaveAndShow(arguments, plan));
  return plan.declined.empty() ? ExitCode::kClean : ExitCode::kFindings;
}

}  // namespace

Result<ExitCode> PlanRepairCommand(const Arguments& arguments) {
  return MakePlan(arguments, [](const PlanContext& context, const auto& tables, Plan& plan) {
    PlanRepairs(context, tables, plan);
    return Status();
  });
}

Result<ExitCode> PlanReorderCommand(const Arguments& arguments) {
  if (!arguments.partitions.empty())
    return Invalid("`plan reorder` changes every partition, so it takes no --partition; `rehearse` tries it on some");
  return MakePlan(arguments, [&](const PlanContext& context, const auto&, Plan& plan) -> Status {
    HM_ASSIGN(const TableOutline* const outline, context.scan.warehouse.Find(arguments.subjects[0]));
    HM_ASSIGN(const Table table, context.scan.warehouse.catalog().ReadTable(*outline));
    HM_ASSIGN(const Reorder order, ReorderOf(arguments, table));
    PlanReorder(context, *outline, table, order, plan);
    return {};
  });
}

Result<ExitCode> PlanRenameCommand(const Arguments& arguments) {
  if (!arguments.partitions.empty())
    return Invalid("`plan rename` takes every partition along, so it takes no --partition");
  Arguments listing = arguments;
  listing.depth = "listing";
  return MakePlan(listing, [&](const PlanContext& context, const auto&, Plan& plan) -> Status {
    HM_ASSIGN(const TableOutline* const outline, context.scan.warehouse.Find(arguments.subjects[0]));
    HM_ASSIGN(const std::string new_name, NewTableName(arguments.new_name, outline->table.database));
    plan.purpose += " " + new_name;
    return PlanRename(context, outline->table.FullName(), new_name, plan);
  });
}

Result<ExitCode> PlanCleanCommand(const Arguments& arguments) {
  if (!arguments.partitions.empty())
    return Invalid("`plan clean` must know every partition, so it takes no --partition");
  return MakePlan(arguments, [&](const PlanContext& context, const auto&, Plan& plan) -> Status {
    CleaningOptions options{.thrift_sees_all = arguments.thrift_sees_all};
    for (const std::string& root : arguments.roots) {
      if (root.empty() || (Location::Parse(root).scheme.empty() && !root.starts_with('/')))
        return Invalid("--root {}: spell it as the metastore spells locations", root);
      options.roots.push_back(WithoutCredentials(root));
    }
    for (const std::string& other : arguments.other_metastores) {
      if (other.empty() || other == "-")
        return Invalid("--also-metastore: `apply` reads it again, so it must be a server or a file");
      HM_ASSIGN(const MetastoreSource source, LocateMetastore(other, context.scan.warehouse.access()));
      std::error_code failed;
      if (!source.IsLive() && !std::filesystem::exists(other, failed))
        return Invalid("--also-metastore {}: no such file", other);
      plan.other_metastores.push_back(source.IsLive() ? other : std::filesystem::absolute(other, failed).string());
    }
    plan.purpose += " " + Listed(options.roots);
    plan.older_than =
        std::max(arguments.older_than.value_or(CleaningOptions::kDefaultAge), arguments.quiet_for.value_or(0));
    PlanCleaning(context, options, plan);
    return {};
  });
}

Result<ExitCode> PlanAlterCommand(const Arguments& arguments) {
  if (!arguments.partitions.empty()) return Invalid("`plan alter` changes every partition, so it takes no --partition");
  HM_ASSIGN(const std::vector<ParsedScript> scripts, LoadScripts(arguments));
  HM_ASSIGN(const std::vector<TableAlterations> alterations, AlterationsIn(scripts));
  Arguments of_tables = arguments;
  of_tables.subjects.clear();
  for (const TableAlterations& each : alterations) of_tables.subjects.push_back(each.table);
  return MakePlan(of_tables, [&](const PlanContext& context, const auto&, Plan& plan) {
    return PlanAlterations(context, alterations, plan);
  });
}

}  // namespace hivemend
