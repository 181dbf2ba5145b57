#include "operations/check.h"

#include "operations/baseline_coverage.h"
#include "operations/state_directory.h"
#include "rules/baseline.h"
#include "scan/footer_cache.h"

namespace hivemend {

namespace {

Result<Session> OpenForCheck(const Connection& connection, const CheckRequest& request, CheckScope& scope,
                             Observer& observer) {
  if (request.forgets_history && (request.scan.tables.empty() || request.no_cache || !request.scan.since.empty()))
    return Invalid("--forget-history needs the names of tables, and neither --no-cache nor --since");
  scope.whole_warehouse = request.scan.tables.empty() && request.scan.partitions.empty();
  HM_ASSIGN(scope.rules, SelectRules(request.rules.only, request.rules.skipped));
  HM_ASSIGN(Session session, Session::Open(connection, request.scan, {.lineage = true}, observer));
  HM_ASSIGN(scope.tables, session.warehouse->Select(request.scan.tables));
  session.scan.sample = session.scan.depth >= Depth::kFooters ? request.sample : 0;
  if (const std::string state = StateDirectory(connection); !state.empty() && !request.no_cache) {
    session.scan.cache_directory = state + "/cache";
    if (scope.whole_warehouse) FooterCache::Tidy(session.scan.cache_directory);
  }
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
  return report;
}

Result<CheckResult> RunCheck(const Connection& connection, const CheckRequest& request, Observer& observer) {
  CheckScope scope;
  HM_ASSIGN(Session session, OpenForCheck(connection, request, scope, observer));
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
  if (request.baseline)
    ApplyBaseline(report, *request.baseline,
                  BaselineCoverage{request.scan.tables, session, scope, report, *request.baseline});
  ApplyIgnores(report, request.rules.ignores);
  return result;
}

}  // namespace hivemend
