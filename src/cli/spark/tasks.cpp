#include "cli/spark/tasks.h"

#include "host/output_file.h"
#include "repair/plan_json.h"

namespace hivemend {
namespace {

Strings SiteSwitchesOf(const Session& session) {
  Strings switches;
  for (const EngineProfile& engine : session.scan.engines) {
    for (const std::string& setting : engine.switches) {
      const std::string whole = engine.name + ":" + setting;
      const auto source = session.setting_sources.find(whole);
      if (source == session.setting_sources.end() || source->second != "--set") switches.push_back(whole);
    }
  }
  return switches;
}

}  // namespace

Json CopyJobJson(const CopyJob& job) {
  return Json::Object{{"location", job.location},
                      {"partition", job.partition},
                      {"storage", job.storage ? ToJson(StateOf(*job.storage)) : Json()},
                      {"mark", job.mark},
                      {"is_as_planned", job.is_as_planned},
                      {"merged", MergedField(job.merged)},
                      {"is_encoded", job.is_encoded}};
}

CopyJob CopyJobFrom(const Json& json) {
  std::shared_ptr<StorageDescriptor> storage;
  if (json["storage"].IsObject())
    Restate(*(storage = std::make_shared<StorageDescriptor>()), StateFromJson(json["storage"]));
  return {json["location"].AsString(),
          json["partition"].AsString(),
          storage,
          json["mark"].AsString(),
          json["is_as_planned"].AsBool(),
          "",
          MergedIn({{state::kMerged, json["merged"].AsString()}}),
          json["is_encoded"].AsBool()};
}

Result<std::vector<ShardPart>> RunShardsOnSpark(const Command& command, const SparkOptions& spark, const Json& question,
                                                const Session& session) {
  HM_ASSIGN(SparkJob job, SparkJob::Prepare(command, spark));
  HM_TRY(session.warehouse->catalog().SaveCopy(job.Shipped(kMetastoreFile)));
  const Strings switches = SiteSwitchesOf(session);
  Json::Array tasks;
  while (tasks.size() < spark.tasks)
    tasks.emplace_back(Json::Object{{"shard", fmt::format("{}/{}", tasks.size() + 1, spark.tasks)},
                                    {"question", question},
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

CopyService CopiesOnSpark(const Command& command, const SparkOptions& spark, const Plan& plan,
                          std::optional<std::string> sandbox) {
  return [&command, &spark, &plan, sandbox = std::move(sandbox)](
             const PlannedTable& table, const std::vector<CopyJob>& jobs) -> Result<std::vector<Result<State>>> {
    HM_ASSIGN(SparkJob job, SparkJob::Prepare(command, spark));
    Plan of_table{.warehouse = plan.warehouse, .tables = {table}};
    of_table.tables[0].preconditions = {table.preconditions.table};
    HM_TRY(WriteOutput(job.Shipped(kPlanFile), Seal(of_table).Dump()));
    std::vector<Json::Array> shares(std::min(spark.tasks, jobs.size()));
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

}  // namespace hivemend
