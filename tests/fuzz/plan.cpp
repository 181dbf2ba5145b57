// The JSON that users keep: plans, baselines, and a snapshot's saved files.

#include "repair/narrowed_plan.h"
#include "repair/plan_json.h"
#include "repair/steps/hiveql.h"
#include "report/plan_text.h"
#include "report/report_json.h"
#include "targets.h"
#include "whatif/saved_files.h"

namespace hivemend {

void FuzzPlan(std::string_view bytes) {
  const Result<Json> json = Json::Parse(bytes);
  if (!json) return;
  std::ignore = ReportFromJson(*json).transform([](const Report& report) { return ToJson(report); });
  std::ignore = LoadFiles(bytes).transform(SaveFiles);

  // With its old hash, nothing would get past the first check.
  Json::Object members = json->Members();
  for (auto& [name, value] : members) {
    if (name == "hash") value = HashOfPlan(*json);
  }
  Result<Plan> plan = PlanFromJson(members);
  if (!plan) return;
  Page page(false);
  WritePlan(page, *plan);
  std::ignore = HiveQlFor(*plan);
  std::ignore = Narrowed(*plan, PartitionFilter::Parse({"dt>=2024-05-21"}).value());
  const Result<Plan> again = Json::Parse(Seal(*plan).Dump()).and_then(PlanFromJson);
  Require(again && again->hash == plan->hash);
}

}  // namespace hivemend
