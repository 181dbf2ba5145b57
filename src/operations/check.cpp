#include "operations/check.h"

#include "operations/baseline_coverage.h"
#include "operations/outlooks.h"
#include "operations/state_directory.h"
#include "rules/baseline.h"
#include "rules/overview.h"
#include "scan/footer_cache.h"

namespace hivemend {

namespace {

Result<Session> OpenForCheck(const Connection& connection, const CheckRequest& request, CheckScope& scope,
                             Observer& observer) {
  if (request.forgets_history && (request.scan.tables.empty() || request.no_cache || !request.scan.since.empty()))
    return Invalid("--forget-history needs the names of tables, and neither --no-cache nor --since");
  if (request.changed_only && (request.no_cache || request.scan.depth.value_or(Depth::kFooters) != Depth::kFooters))
    return Invalid(
        "--changed-only rests on the cache, so it takes neither --no-cache nor a --depth other than footers");
  scope.whole_warehouse = request.scan.tables.empty() && request.scan.partitions.empty();
  HM_ASSIGN(scope.rules, SelectRules(request.rules.only, request.rules.skipped));
  HM_ASSIGN(Session session, Session::Open(connection, request.scan, {.lineage = true}, observer));
  HM_ASSIGN(scope.tables, session.warehouse->Select(request.scan.tables));
  session.scan.sample = session.scan.depth >= Depth::kFooters ? request.sample : 0;
  if (const std::string state = StateDirectory(connection); !state.empty() && !request.no_cache) {
    session.scan.cache_directory = state + "/cache";
    if (scope.whole_warehouse) FooterCache::Tidy(session.scan.cache_directory);
  }
  session.scan.changed_only = request.changed_only;
  if (!request.no_cache) session.histories->BeginRecording(request.forgets_history);
  return session;
}

/// A shard may have run where the history is not, so the tables that have one are checked again.
void CheckAgainWithHistory(const Session& session, const CheckScope& scope, ShardResults& earlier) {
  for (const TableOutline* outline : scope.tables) {
    if (!earlier.outcomes.contains(outline->table.FullName())) continue;
    const Result<Table> table = session.warehouse->catalog().ReadTable(*outline);
    if (!table) continue;
    const std::shared_ptr<const ColumnHistory> history = session.histories->HistoryOf(*table);
    if (history && history->outcomes[0].differs) {
      earlier.outcomes.erase(table->FullName());
    } else {
      session.histories->Note({.table = *table}, false);
    }
  }
}

void SumUp(const Session& session, const CheckRequest& request, CheckResult& result) {
  Report& report = result.report;
  report.only_rules = request.rules.only;
  report.skipped_rules = request.rules.skipped;
  report.only_teams = request.teams.only;
  if (request.wants_details) result.details.databases = session.warehouse->databases();
  std::set<std::string> first_tables;
  const auto sum_up = [&](Report& whole_or_part) -> const Overview& {
    const Overview& overview = AddOverview(whole_or_part);
    for (const Priority& priority : overview.priorities) first_tables.insert(priority.lead.table);
    return overview;
  };
  for (const auto& [team, counts] : sum_up(report).teams) {
    if (request.wants_team_reports) sum_up(result.team_reports[team] = PartOfTeam(report, team));
  }
  AddOutlooks(session, request.rules.ignores, first_tables, request.wants_details, report);
  for (auto& [team, part] : result.team_reports) {
    for (const Finding& finding : part.findings) {
      if (const auto found = report.outlooks.find(finding.id); found != report.outlooks.end())
        part.outlooks.insert(*found);
    }
  }
}

void KeepHistory(const Session& session, bool is_of_all_tables, Report& report) {
  session.histories->Save(is_of_all_tables);
  for (const std::string& problem : session.histories->problems()) report.not_checked.push_back({"", "", problem});
}

}  // namespace

Result<Report> CheckShard(const Connection& connection, const CheckRequest& request, const ShardRequest& shard,
                          Observer& observer) {
  CheckScope scope;
  HM_ASSIGN(const Session session, OpenForCheck(connection, request, scope, observer));
  HM_ASSIGN(Report report, RunShard(session, scope, shard));
  KeepHistory(session, false, report);
  ApplyIgnores(report, request.rules.ignores);
  AddOverview(report);
  return report;
}

Result<CheckResult> RunCheck(const Connection& connection, const CheckRequest& request, Observer& observer) {
  if ((!request.teams.only.empty() || request.wants_team_reports) && !request.teams.IsConfigured())
    return Invalid("no teams are configured; add [[team]] sections to hivemend.toml, or give --team-parameter");
  CheckScope scope;
  HM_ASSIGN(Session session, OpenForCheck(connection, request, scope, observer));
  HM_ASSIGN(const auto teams, AssignTeams(*session.warehouse, request.teams, scope.tables));
  scope.whole_warehouse = scope.whole_warehouse && request.teams.only.empty();
  HM_ASSIGN(std::vector<ShardPart> parts, request.shards ? request.shards(session) : std::vector<ShardPart>());
  HM_ASSIGN(ShardResults earlier, JoinParts(std::move(parts), session));
  CheckAgainWithHistory(session, scope, earlier);
  CheckResult result;
  Report& report = result.report =
      CheckTables(session, scope, std::move(earlier), request.wants_details ? &result.details : nullptr);
  KeepHistory(session, scope.whole_warehouse, report);
  for (const Caveat& caveat : report.caveats) {
    if (caveat.whole_rule && Contains(request.rules.only, caveat.rule))
      report.not_checked.push_back(
          {"", "", fmt::format("{}: {}; give -m with the metastore's database", caveat.rule, caveat.reason)});
  }
  if (report.tables == 0) HM_TRY(session.CheckFilter(scope.tables));
  for (TableSummary& table : report.table_summaries) table.team = teams.empty() ? "" : teams.at(table.name);
  if (request.baseline) {
    const BaselineCoverage covers{request.scan.tables, session, scope, report, *request.baseline};
    ApplyBaseline(report, *request.baseline, [&](const Finding& finding) {
      const auto team = teams.find(finding.table);
      return (request.teams.only.empty() || (team != teams.end() && Contains(request.teams.only, team->second))) &&
             covers(finding);
    });
  }
  ApplyIgnores(report, request.rules.ignores);
  SumUp(session, request, result);
  return result;
}

}  // namespace hivemend
