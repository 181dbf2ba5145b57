#include "cli/planning_command.h"

#include "base/wording.h"
#include "catalog/snapshot.h"
#include "repair/plan_json.h"
#include "repair/steps/hiveql.h"
#include "report/migration_report.h"
#include "report/plan_script.h"
#include "report/plan_text.h"

namespace hivemend {

namespace {

Status EmitHiveQl(const Output& output, const Plan& plan, Json sealed) {
  HM_ASSIGN(const HiveQl sql, HiveQlFor(plan));
  if (!output.Wants("json")) return output.Write(ScriptOf(plan, sql.statements, sql.rollback));
  return output.Write(sealed.Set("sql", sql.statements).Set("rollback_sql", sql.rollback).Dump(1) + "\n");
}

}  // namespace

PlanningCommand::PlanningCommand(std::string its_name, std::string its_help, const std::vector<Uses>& uses)
    : Command(std::move(its_name), std::move(its_help), uses) {
  options.At("output").spec.help = "Save the plan in this file, for `apply`";
  options.Add(
      {"--quiet-for", "SPAN", "Refuse a table that was written within this span, such as 30m", {Trait::kInFile}},
      Target::SpanIn(request.quiet_seconds));
  options.Add({"--emit", "", "Print HiveQL, its rollback and queries to verify it with", {}, {"sql"}},
              Target::Choice([this](const std::string&) { request.as_hiveql = true; }));
}

void PlanningCommand::AddColumnOptions() {
  options.Add({"--file-columns",
               "A,B,C",
               "The real column order of one table's files that have no column names; 'dt<2024-06:A,B,C' or "
               "'GLOB:A,B,C' for some of them",
               {Trait::kInPlanHints}},
              request.file_columns);
  options.Add({"--lift-type-check", "", "Have a server of Hive 3 or later skip its positional type check"},
              request.lifts_type_check);
  AddDepthOption("How far to look; footers by default, which most changes need", Depth::kFooters, {});
}

void PlanningCommand::AddRewriteOptions(const std::string& about_via, Strings ways) {
  using enum Trait;
  options.Add({"--via", "", about_via, {kInPlanHints}, std::move(ways)}, Target::Choice([this](const std::string& way) {
                request.via = way == "view" ? Via::kView : way == "rewrite" ? Via::kRewrite : Via::kMetadata;
              }));
  AddRenamedOption();
  options.Add({"--backup-table",
               "",
               "Make a table over a rewrite's old files. No policy of the first table covers it",
               {kInFile, kNegatable}},
              request.makes_backup_table);
  AddQuarantineOption();
}

void PlanningCommand::AddRenamedOption() {
  options.Add({"--renamed",
               "OLD=NEW",
               "The table's name for a column of its files, or - if it was dropped; repeatable",
               {Trait::kInPlanHints}},
              request.renamed);
}

void PlanningCommand::AddTargetSizeOption() {
  options.Add({"--target-size",
               "SIZE",
               "Merge files until they amount to this, such as 128M or 1G; 256M by default",
               {Trait::kInFile, Trait::kInPlanHints}},
              Target::SizeIn(request.target_size));
}

void PlanningCommand::AddQuarantineOption() {
  options.Add(
      {"--quarantine", "LOCATION", "Make the quarantine here, and not beside what goes into it", {Trait::kInFile}},
      request.quarantine);
}

void PlanningCommand::WriteHowToApply(Page& page, const Plan& plan) const {
  const bool is_copy = !plan.metastore.IsLive();
  std::map<std::string, Strings> instead;
  if (is_copy && !IsSnapshot(connection.metastore)) {
    page.Line({"A dump cannot be changed. To try the plan on a snapshot of it:"});
    page.Line({{"$ hivemend snapshot -o snapshot.db" + OptionText("-m", {connection.metastore}), Style::kCyan}});
    instead["metastore"] = {"snapshot.db"};
  }
  const bool needs_sandbox = is_copy && plan.ChangesFiles();
  if (needs_sandbox) page.Line({"It changes files, so DIR must hold a copy of them, to which --map leads."});
  page.Line(
      {{fmt::format("$ hivemend apply {}{}{}{}{}", ShellQuoted(output.path), plan.RequiresOffline() ? " --offline" : "",
                    needs_sandbox ? " --sandbox DIR" : "", options.Text(Trait::kInHints, instead),
                    OptionText("--state-dir", {connection.state_directory})),
        Style::kCyan}});
}

// What -o names is the plan itself, whatever is printed.
Status PlanningCommand::SaveAndShow(Plan& plan) const {
  const Json json = Seal(plan);
  Output shown = output;
  const bool as_page = plan.verdicts && output.Wants("html");
  const bool saves = !output.path.empty() && ((!request.as_hiveql && !as_page) || output.path.ends_with(".json"));
  if (saves) {
    HM_TRY(output.Write(json.Dump(1) + "\n"));
    if (output.path == "-") return {};
    shown.path.clear();
  }
  if (as_page) return shown.Write(MigrationHtml(plan.verdicts.value_or({})));
  if (request.as_hiveql) return EmitHiveQl(shown, plan, json);
  return shown.Emit([&] { return Json(json); },
                    [&](Page& page) {
                      WritePlan(page, plan);
                      if (plan.steps.empty()) return;
                      saves ? WriteHowToApply(page, plan) : page.Line({"Save it with -o PLAN.json, to apply it."});
                    });
}

Result<ExitCode> PlanningCommand::Run() {
  request.scan = scan;
  request.rules = rules;
  request.options_given = options.Text(Trait::kInPlanHints);
  HM_ASSIGN(Plan plan, MakePlan());
  HM_TRY(SaveAndShow(plan));
  return plan.declined.empty() ? ExitCode::kClean : ExitCode::kFindings;
}

}  // namespace hivemend
