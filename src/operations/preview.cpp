#include "operations/preview.h"

#include "base/wording.h"
#include "operations/check_tables.h"
#include "operations/scanned_warehouse_view.h"
#include "whatif/empty_warehouse.h"
#include "whatif/preview.h"

namespace hivemend {

namespace {

Status CheckPreviewRequest(const Connection& connection, const PreviewRequest& request) {
  if (request.sources.files.empty() && request.sources.statements.empty())
    return Invalid("give a script's file, - for standard input, or -e SQL");
  const bool reads_input = Contains(request.sources.files, "-");
  if (request.fixes && (reads_input || !request.sources.statements.empty()))
    return Invalid("--fix rewrites files, so it takes neither -e nor standard input");
  if (reads_input && connection.metastore == "-")
    return Invalid("standard input cannot be both the metastore and a script");
  if (request.has_empty_metastore && request.lints_only)
    return Invalid("give --empty-metastore or --no-metastore, and not both");
  if (request.runner.empty()) return {};
  const Status known = CheckRunner(Lower(request.runner));
  return known ? known : Within("--as", known.error());
}

/// Spark's own settings beside those of the metastore that it talks to.
Settings SettingsOf(const SiteFiles& site) {
  Settings settings = site.hadoop;
  for (const Setting& setting : site.spark.WithPrefix("spark.")) settings.Set(setting);
  return settings;
}

/// The engine that --as names, or else a chosen one, if it is of that family.
std::string RunnerOf(Family family, const std::string& named, const Session& session, const std::string& usual) {
  if (!named.empty() && EngineNamed(named).family == family) return named;
  const auto chosen = std::ranges::find(session.rules.engines, family, &EngineProfile::family);
  return chosen == session.rules.engines.end() || session.rules.engines_assumed ? usual : chosen->name;
}

/// A script that was not understood matters only if it may name a table that the previewed ones change.
void AddUnreadLineage(const Lineage& lineage, const std::vector<ParsedScript>& scripts, Report& report) {
  Strings changed;
  std::set<std::string> previewed;
  for (const ParsedScript& parsed : scripts) {
    previewed.insert(parsed.script.name());
    parsed.ForEach([&](const std::shared_ptr<const Statement>& statement, const Script&) {
      if (statement->If<Insert>() == nullptr && !TargetsOf(*statement).empty())
        changed.push_back(FirstTargetOf(*statement));
    });
  }
  SortUnique(changed);
  const std::vector<NotChecked> related = lineage.UnreadThatMayName(changed);
  Strings unrelated;
  for (const NotChecked& entry : lineage.not_checked()) unrelated.push_back(entry.place.file);
  SortUnique(unrelated);
  for (const NotChecked& entry : related) {
    std::erase(unrelated, entry.place.file);
    if (!previewed.contains(entry.place.file)) report.not_checked.push_back(entry);
  }
  std::erase_if(unrelated, [&](const std::string& file) { return previewed.contains(file); });
  if (!unrelated.empty())
    report.caveats.push_back({"", fmt::format("the lineage lacks part of {}, in which no changed table is named: {}",
                                              Count(unrelated.size(), "script"), Listed(unrelated))});
}

Status Fix(const std::vector<ParsedScript>& scripts, Report& report, Findings& fixed) {
  std::map<std::string, std::vector<Edit>> edits;
  for (const Finding& finding : report.findings) edits[finding.place.file].append_range(finding.fix);
  for (const ParsedScript& parsed : scripts) {
    const std::string& name = parsed.script.name();
    if (edits[name].empty()) continue;
    if (const Status saved = SaveScript(parsed.script, std::exchange(edits[name], {})); !saved)
      return Within("cannot fix " + name, saved.error());
  }
  for (Finding& finding : std::exchange(report.findings, {}))
    (finding.fix.empty() ? report.findings : fixed).push_back(std::move(finding));
  return {};
}

}  // namespace

Result<Report> RunPreview(const Connection& connection, const PreviewRequest& request, Observer& observer) {
  HM_TRY(CheckPreviewRequest(connection, request));
  HM_ASSIGN(const Rules rules, SelectRules(request.rules.only, request.rules.skipped));
  HM_ASSIGN(const std::vector<ParsedScript> scripts, LoadScripts(request.sources, request.scan.scripts));
  Strings names;
  for (const ParsedScript& script : scripts) names.append_range(script.Names());
  HM_ASSIGN(Session session,
            Session::OpenForScripts(connection, request.scan,
                                    {names, request.sources.files, request.lints_only || request.has_empty_metastore},
                                    observer));

  PreviewSetup setup{.rules = rules,
                     .options_for = [&](const std::string& table) { return session.RulesFor(table); },
                     .site = SettingsOf(session.site),
                     .runner = Lower(request.runner),
                     .show_tables = request.shows_tables};
  std::unique_ptr<ScannedWarehouseView> warehouse_view;
  if (session.warehouse) {
    const CatalogInfo& info = session.warehouse->catalog().Info();
    const bool from_snapshot =
        info.has_saved_files && connection.mappings.empty() && request.scan.depth != Depth::kMetastore;
    warehouse_view = std::make_unique<ScannedWarehouseView>(session, from_snapshot);
    setup.warehouse_view = warehouse_view.get();
    setup.reads_files = !from_snapshot && session.scan.depth >= Depth::kFooters;
    if (setup.runner.empty()) setup.runner = DefaultEngineNames(info.hive_version)[0];
  }
  std::optional<EmptyWarehouse> empty;
  if (request.has_empty_metastore) {
    const std::string hive = RunnerOf(Family::kHive, setup.runner, session, "hive-3.1");
    setup.warehouse_view = &empty.emplace(hive.substr(hive.find('-') + 1));
    setup.has_metastore = false;
    if (setup.runner.empty()) setup.runner = hive;
  }
  const Strings usual =
      DefaultEngineNames(setup.warehouse_view == nullptr ? "" : setup.warehouse_view->MetastoreVersion());
  setup.runners_of_clients = {
      {SqlClient::kHive, RunnerOf(Family::kHive, setup.runner, session,
                                  EngineNamed(usual[0]).family == Family::kHive ? usual[0] : "hive-3.1")},
      {SqlClient::kSpark, RunnerOf(Family::kSpark, setup.runner, session, usual[1])}};
  Report report = EmptyReport(session);
  std::erase_if(report.caveats,
                [](const Caveat& caveat) { return !caveat.rule.empty() && !TraitsOf(caveat.rule).compares_tables; });
  PreviewOutcome outcome = Preview(setup, scripts, session.lineage, report);
  report.files = warehouse_view ? warehouse_view->files_read() : 0;
  AddUnreadLineage(session.lineage, scripts, report);
  ApplyIgnores(report, request.rules.ignores);
  if (request.fixes) HM_TRY(Fix(scripts, report, outcome.fixed));
  report.preview = std::move(outcome);
  return report;
}

}  // namespace hivemend
