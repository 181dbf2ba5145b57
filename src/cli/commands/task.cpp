#include <sys/prctl.h>

#include <csignal>

#include "base/output_file.h"
#include "cli/commands/check.h"
#include "cli/commands/commands.h"
#include "cli/request.h"
#include "cli/site.h"
#include "cli/spark/job.h"
#include "cli/spark/tasks.h"
#include "cli/text_file.h"
#include "report/plan_json.h"

namespace hivemend {
namespace {

Result<Json> CheckOnExecutor(Arguments arguments, const Json& task) {
  ApplyQuestion(task["question"], arguments);
  arguments.metastore = kMetastoreFile;
  arguments.shard = task["shard"].AsString();
  arguments.no_cache = true;
  arguments.site_switches = task["site_switches"].AsStrings();
  return CheckShard(arguments).transform([](Report report) { return Json().Set("shard", std::move(report.shard)); });
}

/// A file that cannot be rewritten is an answer, and no reason for Spark to try again.
Result<Json> CopyOnExecutor(const Arguments& arguments, const Json& task) {
  HM_ASSIGN(const Plan plan, ReadTextFile(kPlanFile).and_then(Json::Parse).and_then(PlanFromJson));
  HM_ASSIGN(const Site site, Site::Load(arguments));
  HM_ASSIGN(Resolver resolver, Resolver::Create(arguments.mappings, site.access));
  resolver.SetWarehouse(plan.warehouse);
  resolver.SetWholeSeconds(plan.has_whole_second_times);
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
