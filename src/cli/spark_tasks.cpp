#include "cli/spark_tasks.h"

#include <sys/prctl.h>

#include <csignal>

#include "base/output_file.h"
#include "cli/check.h"
#include "cli/commands.h"
#include "cli/request.h"
#include "cli/settings_files.h"
#include "cli/site.h"
#include "cli/spark_job.h"
#include "report/plan_json.h"

namespace hivemend {
namespace {

constexpr const char* kMetastoreFile = "metastore.db";
constexpr const char* kPlanFile = "plan.json";

Strings SiteSwitchesOf(const Session& session) {
  Strings switches;
  for (const EngineProfile& engine : session.scan.engines) {
    for (const std::string& setting : engine.switches) {
      const std::string whole = engine.name + ":" + setting;
      const auto source = session.switch_sources.find(whole);
      if (source == session.switch_sources.end() || source->second != "--set") switches.push_back(whole);
    }
  }
  return switches;
}

Result<Json> CheckOnExecutor(Arguments arguments, const Json& task) {
  ApplyQuestion(task["question"], arguments);
  arguments.metastore = kMetastoreFile;
  arguments.shard = task["shard"].AsString();
  arguments.no_cache = true;
  arguments.site_switches = task["site_switches"].AsStrings();
  return CheckShard(arguments).transform([](Report report) { return Json().Set("shard", std::move(report.shard)); });
}

Json CopyJobJson(const CopyJob& job) {
  return Json::Object{{"location", job.location},
                      {"partition", job.partition},
                      {"storage", job.storage ? ToJson(StateOf(*job.storage)) : Json()},
                      {"mark", job.mark},
                      {"is_as_planned", job.is_as_planned}};
}

CopyJob CopyJobFrom(const Json& json) {
  std::shared_ptr<Storage> storage;
  if (json["storage"].IsObject()) Restate(*(storage = std::make_shared<Storage>()), StateFromJson(json["storage"]));
  return {json["location"].AsString(), json["partition"].AsString(), storage, json["mark"].AsString(),
          json["is_as_planned"].AsBool()};
}

/// A file that cannot be rewritten is an answer, and no reason for Spark to try again.
Result<Json> CopyOnExecutor(const Arguments& arguments, const Json& task) {
  HM_ASSIGN(const Plan plan, ReadTextFile(kPlanFile).and_then(Json::Parse).and_then(PlanFromJson));
  HM_ASSIGN(const Site site, Site::Load(arguments));
  HM_ASSIGN(Resolver resolver, Resolver::Create(arguments.mappings, site.access));
  resolver.SetWarehouse(plan.warehouse);
  const Json& sandbox = task["sandbox"];
  const FileAccess access(resolver, sandbox.IsString() ? std::optional(sandbox.AsString()) : std::nullopt, 1, true);
  Copier copier(access, plan.tables.at(0));
  const Json::Array& jobs = task["copies"].Items();
  Json::Array answers(jobs.size());
  Workers(std::max(arguments.jobs, 1)).ForEach(jobs.size(), [&](std::size_t i) {
    const Result<State> copy = copier.Attempt(CopyJobFrom(jobs[i]));
    answers[i] = copy ? ToJson(*copy) : Json(copy.error().message);
  });
  return answers;
}

}  // namespace

Result<std::vector<ShardPart>> RunShardsOnSpark(const Arguments& arguments, const Session& session) {
  HM_ASSIGN(SparkJob job, SparkJob::Prepare(arguments));
  HM_TRY(session.warehouse->catalog().SaveCopy(job.Shipped(kMetastoreFile)));
  const Strings switches = SiteSwitchesOf(session);
  Json::Array tasks;
  while (tasks.size() < arguments.tasks)
    tasks.emplace_back(Json::Object{{"shard", fmt::format("{}/{}", tasks.size() + 1, arguments.tasks)},
                                    {"question", QuestionOf(arguments)},
                                    {"site_switches", switches}});
  HM_ASSIGN(Strings results, job.Run(tasks));
  std::vector<ShardPart> parts;
  for (std::string& result : results) {
    HM_ASSIGN(ShardPart part,
              ShardPart::FromReport(fmt::format("task {}", parts.size() + 1), std::exchange(result, {})));
    parts.push_back(std::move(part));
  }
  HM_TRY(CheckPartsAreWhole(parts));
  return parts;
}

CopyService CopiesOnSpark(const Arguments& arguments, const Plan& plan, std::optional<std::string> sandbox) {
  return [&arguments, &plan, sandbox = std::move(sandbox)](
             const PlannedTable& table, const std::vector<CopyJob>& jobs) -> Result<std::vector<Result<State>>> {
    HM_ASSIGN(SparkJob job, SparkJob::Prepare(arguments));
    Plan of_table{.warehouse = plan.warehouse, .tables = {table}};
    of_table.tables[0].relies_on = {table.relies_on.table};
    HM_TRY(WriteOutput(job.Shipped(kPlanFile), Seal(of_table).Dump()));
    std::vector<Json::Array> shares(std::min(arguments.tasks, jobs.size()));
    for (std::size_t i = 0; i < jobs.size(); ++i) shares[i % shares.size()].push_back(CopyJobJson(jobs[i]));
    Json::Array tasks;
    for (Json::Array& share : shares)
      tasks.emplace_back(Json::Object{{"copies", std::move(share)}, {"sandbox", sandbox ? Json(*sandbox) : Json()}});
    HM_ASSIGN(const Strings results, job.Run(tasks));
    std::vector<Result<State>> copies(jobs.size(), Invalid("no executor answered for it"));
    for (std::size_t task = 0; task < results.size(); ++task) {
      HM_ASSIGN(const Json answers, Json::Parse(results[task]));
      for (std::size_t i = task; const Json& answer : answers.Items()) {
        copies.at(i) = answer.IsObject() ? Result<State>(StateFromJson(answer)) : Invalid("{}", answer.AsString());
        i += results.size();
      }
    }
    return copies;
  };
}

Result<ExitCode> TaskCommand(const Arguments& /*arguments*/) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);  // A lost executor's task is being run again elsewhere.
  HM_ASSIGN(const Arguments arguments, SparkJob::ArgumentsOfTask());
  HM_ASSIGN(const Json task, ReadTextFile("-").and_then(Json::Parse));
  HM_ASSIGN(const Json answer,
            task["shard"].IsString() ? CheckOnExecutor(arguments, task) : CopyOnExecutor(arguments, task));
  HM_TRY(WriteOutput("", answer.Dump()));
  return ExitCode::kClean;
}

}  // namespace hivemend
