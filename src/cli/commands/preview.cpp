#include "whatif/preview.h"

#include <algorithm>

#include "cli/check_run.h"
#include "cli/commands/commands.h"
#include "cli/real_surroundings.h"
#include "cli/scripts.h"
#include "cli/verdict.h"

namespace hivemend {
namespace {

Status CheckUsage(const Arguments& arguments) {
  if (arguments.subjects.empty() && arguments.statements.empty())
    return Invalid("give a script's file, - for standard input, or -e SQL");
  const bool reads_input = Contains(arguments.subjects, "-");
  if (arguments.fix && (reads_input || !arguments.statements.empty()))
    return Invalid("--fix rewrites files, so it takes neither -e nor standard input");
  if (reads_input && arguments.metastore == "-")
    return Invalid("standard input cannot be both the metastore and a script");
  if (arguments.runner.empty()) return {};
  const Status known = CheckRunner(Lower(arguments.runner));
  return known ? known : Within("--as", known.error());
}

/// Spark's own settings beside those of the metastore that it talks to.
Settings SettingsOf(const SiteFiles& site) {
  Settings settings = site.hadoop;
  for (const Setting& setting : site.spark.WithPrefix("spark.")) settings.Set(setting);
  return settings;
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

Result<ExitCode> PreviewCommand(const Arguments& arguments) {
  HM_TRY(CheckUsage(arguments));
  HM_ASSIGN(const Rules rules, SelectRules(arguments.rules, arguments.skipped_rules));
  HM_ASSIGN(const std::vector<ParsedScript> scripts, LoadScripts(arguments));
  Strings names;
  for (const ParsedScript& script : scripts) names.append_range(script.Names());
  HM_ASSIGN(Session session, Session::OpenForScripts(arguments, names));

  PreviewSetup setup{.rules = rules,
                     .options_for = [&](const std::string& table) { return session.RulesFor(table); },
                     .site = SettingsOf(session.site),
                     .runner = Lower(arguments.runner),
                     .show_tables = arguments.show_tables};
  std::unique_ptr<RealSurroundings> surroundings;
  if (session.warehouse) {
    const CatalogInfo& info = session.warehouse->catalog().Info();
    const bool from_snapshot = info.has_saved_files && arguments.mappings.empty() && arguments.depth != "metastore";
    surroundings = std::make_unique<RealSurroundings>(session, from_snapshot);
    setup.surroundings = surroundings.get();
    setup.reads_files = !from_snapshot && session.scan.depth >= Depth::kFooters;
    if (setup.runner.empty()) setup.runner = DefaultEngineNames(info.hive_version)[0];
  }
  Report report = EmptyReport(session);
  std::erase_if(report.caveats,
                [](const Caveat& caveat) { return !caveat.rule.empty() && caveat.rule != "location-shared"; });
  PreviewOutcome outcome = Preview(setup, scripts, session.lineage, report);
  report.files = surroundings ? surroundings->files_read() : 0;
  for (const NotChecked& entry : session.lineage.not_checked()) {
    if (!Contains(arguments.subjects, entry.place.file)) report.not_checked.push_back(entry);
  }
  ApplyIgnores(report, arguments.ignores);
  if (arguments.fix) HM_TRY(Fix(scripts, report, outcome.fixed));
  report.preview = std::move(outcome);
  return Conclude(arguments, report);
}

}  // namespace hivemend
