#include <sys/prctl.h>

#include <csignal>

#include "cli/checking_command.h"
#include "cli/spark/tasks.h"
#include "host/local_file.h"
#include "operations/copy_files.h"
#include "repair/plan_json.h"

namespace hivemend {

namespace {

class TaskCommand : public CheckingCommand {
 public:
  TaskCommand() : CheckingCommand("task", "What --runner spark runs on an executor", {}, false) {
    is_hidden = true;
    reads_configuration = connection.site.reads_files = false;
  }

  Result<ExitCode> Run() override {
    prctl(PR_SET_PDEATHSIG, SIGKILL);  // A lost executor's task is being run again elsewhere.
    HM_TRY(SparkJob::Connect(*this));
    HM_ASSIGN(const Json task, ReadTextFile("-").and_then(Json::Parse));
    HM_ASSIGN(const Json answer, task["shard"].IsString() ? CheckOnExecutor(task) : CopyOnExecutor(task));
    HM_TRY(output.Write(answer.Dump()));
    return ExitCode::kClean;
  }

 private:
  Result<Json> CheckOnExecutor(const Json& task) {
    HM_TRY(TakeQuestion(task["question"]));
    connection.metastore = kMetastoreFile;
    no_cache = true;
    scan.site_switches = task["site_switches"].AsStrings();
    return CheckOneShard(task["shard"].AsString()).transform([](Report report) {
      return Json().Set("shard", std::move(report.shard));
    });
  }

  /// A file that cannot be rewritten is an answer, and no reason for Spark to try again.
  Result<Json> CopyOnExecutor(const Json& task) const {
    CopyRequest request;
    HM_ASSIGN(request.plan, ReadTextFile(kPlanFile).and_then(Json::Parse).and_then(PlanFromJson));
    if (task["sandbox"].IsString()) request.sandbox = task["sandbox"].AsString();
    for (const Json& job : task["copies"].Items()) request.jobs.push_back(CopyJobFrom(job));
    HM_ASSIGN(const std::vector<Result<State>> copies, CopyFiles(connection, request));
    Json::Array answers;
    for (const Result<State>& copy : copies) answers.push_back(copy ? ToJson(*copy) : Json(copy.error().message));
    return answers;
  }
};

}  // namespace

std::unique_ptr<Command> MakeTaskCommand() { return std::make_unique<TaskCommand>(); }

}  // namespace hivemend
