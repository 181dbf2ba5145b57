#include "cli/commands/check.h"

#include "cli/commands/commands.h"
#include "cli/output.h"
#include "cli/recheck.h"
#include "cli/spark/tasks.h"
#include "cli/state_directory.h"
#include "cli/text_file.h"
#include "cli/verdict.h"
#include "report/report_json.h"
#include "rules/baseline.h"
#include "scan/footer_cache.h"

namespace hivemend {
namespace {

Result<Report> ReadBaseline(const std::string& path) {
  if (path.empty()) return {};
  const Result<std::string> text = ReadTextFile(path);
  if (!text) return Invalid("--baseline {}", text.error().message);
  Result<Report> report = Json::Parse(*text).and_then(ReportFromJson);
  return report ? report : Within("--baseline " + path, report.error());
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
  HM_ASSIGN(const Report baseline, ReadBaseline(arguments.baseline));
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
    ApplyBaseline(report, baseline, Recheck{arguments.subjects, session, scope, report, baseline});
  return Conclude(arguments, report, portraits);
}

}  // namespace hivemend
