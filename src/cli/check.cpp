#include "cli/check.h"

#include <algorithm>

#include "base/byte_stream.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/spark_tasks.h"
#include "cli/state_directory.h"
#include "cli/verdict.h"
#include "report/report_json.h"
#include "rules/baseline.h"
#include "scan/footer_cache.h"

namespace hivemend {
namespace {

Result<Report> ReadBaseline(const std::string& path) {
  HM_ASSIGN(ByteSource source, OpenLocalSource(path));
  return ByteStream(AsUtf8(std::move(source))).TakeRest().and_then(Json::Parse).and_then(ReportFromJson);
}

Result<Session> OpenForCheck(const Arguments& arguments, CheckScope& scope) {
  scope.whole_warehouse = arguments.subjects.empty() && arguments.partitions.empty();
  HM_ASSIGN(scope.rules, SelectRules(arguments.rules, arguments.skipped_rules));
  HM_ASSIGN(Session session, Session::Open(arguments));
  HM_ASSIGN(scope.tables, session.warehouse->Select(arguments.subjects));
  session.scan.sample = session.scan.depth >= Depth::kFooters ? arguments.sample : 0;
  if (const std::string state = StateDirectory(arguments); !state.empty() && !arguments.no_cache) {
    session.scan.cache_directory = state + "/cache";
    if (scope.whole_warehouse) FooterCache::Tidy(session.scan.cache_directory);
  }
  return session;
}

/// Whether this run looked at all that an old finding rested on.
class Recheck {
 public:
  Recheck(const Arguments& arguments, const Session& session, const CheckScope& scope, const Report& now,
          const Report& before)
      : arguments_(arguments), session_(session), scope_(scope), now_(now), before_(before) {}

  bool operator()(const Finding& finding) const {
    const auto rule = std::ranges::find(scope_.rules, finding.rule, &Rule::name);
    if (rule == scope_.rules.end() || session_.scan.depth < (*rule)->depth) return false;
    if (session_.scan.sample > 0 && (*rule)->depth >= Depth::kFooters) return false;
    if (finding.rule == "file-corrupt" && before_.depth == "data" && now_.depth != "data") return false;
    if (std::ranges::any_of(now_.caveats,
                            [&](const Caveat& each) { return each.whole_rule && each.rule == finding.rule; }))
      return false;
    if (finding.table.empty()) {
      return scope_.whole_warehouse && std::ranges::none_of(now_.not_checked, [&](const NotChecked& entry) {
               return entry.table.empty() && (!finding.path.empty() || entry.path.empty());
             });
    }
    return HasEngines(finding) && CoversTable(finding.table) && CoversPartitions(finding) &&
           !std::ranges::contains(now_.not_checked, finding.table, &NotChecked::table);
  }

 private:
  bool HasEngines(const Finding& finding) const {
    const Strings needed = finding.engines.empty() ? before_.engines : EnginesOf(finding);
    const Engines engines = session_.RulesFor(finding.table).engines;
    return now_.switches == before_.switches && std::ranges::all_of(needed, [&](const std::string& engine) {
             return std::ranges::contains(engines, engine, &EngineProfile::name);
           });
  }

  bool CoversTable(const std::string& table) const {
    return arguments_.subjects.empty() || std::ranges::any_of(arguments_.subjects, [&](const std::string& pattern) {
             return PatternCovers(pattern, table);
           });
  }

  bool CoversPartitions(const Finding& finding) const {
    if (session_.scan.filter.empty()) return true;
    const Result<Table> table = session_.warehouse->Find(finding.table).and_then([&](const TableOutline* outline) {
      return session_.warehouse->catalog().ReadTable(*outline);
    });
    return table && !finding.partitions.empty() && finding.partitions.size() == finding.partition_count &&
           std::ranges::all_of(finding.partitions, [&](const std::string& name) {
             return session_.scan.filter.Matches(name, table->keys());
           });
  }

  const Arguments& arguments_;
  const Session& session_;
  const CheckScope& scope_;
  const Report& now_;
  const Report& before_;
};

}  // namespace

Result<Report> CheckShard(const Arguments& arguments) {
  HM_ASSIGN(const Shard shard, Shard::Parse(arguments.shard));
  CheckScope scope;
  HM_ASSIGN(const Session session, OpenForCheck(arguments, scope));
  return RunShard(arguments, session, scope, shard);
}

Result<ExitCode> CheckCommand(const Arguments& arguments) {
  if (arguments.shard.empty()) return CheckAfter(arguments, {});
  if (arguments.runs_on == "spark") return Invalid("--runner spark makes its own shards, so leave out --shard");
  HM_ASSIGN(Report report, CheckShard(arguments));
  Arguments as_part = arguments;
  if (as_part.format.empty()) as_part.format = "json";
  return Conclude(as_part, report);
}

Result<ExitCode> CheckAfter(const Arguments& arguments, std::vector<ShardPart> parts) {
  const Result<Report> baseline = arguments.baseline.empty() ? Report() : ReadBaseline(arguments.baseline);
  if (!baseline) return Within("--baseline " + arguments.baseline, baseline.error());
  CheckScope scope;
  HM_ASSIGN(Session session, OpenForCheck(arguments, scope));
  if (arguments.runs_on == "spark") {
    HM_ASSIGN(parts, RunShardsOnSpark(arguments, session));
  }
  HM_ASSIGN(ShardResults earlier, JoinParts(std::move(parts), session));

  Portraits portraits;
  Report report = RunCheck(session, scope, std::move(earlier), WantsFormat(arguments, "html") ? &portraits : nullptr);
  for (const Caveat& caveat : report.caveats) {
    if (!caveat.whole_rule || !Contains(arguments.rules, caveat.rule)) continue;
    report.not_checked.push_back(
        {"", "", fmt::format("{}: {}; give -m with its database", caveat.rule, caveat.reason)});
  }
  if (report.tables == 0) HM_TRY(session.CheckFilter(scope.tables));
  if (!arguments.baseline.empty())
    ApplyBaseline(report, *baseline, Recheck(arguments, session, scope, report, *baseline));
  return Conclude(arguments, report, portraits);
}

}  // namespace hivemend
