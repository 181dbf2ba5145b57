#include "fake_warehouse.h"

#include "operations/check.h"
#include "operations/preview.h"
#include "operations/undo.h"
#include "repair/plan_json.h"

namespace hivemend {

FakeWarehouse::FakeWarehouse()
    : connection{.metastore = std::string(FakeCatalog::kUrl),
                 .site = {.reads_files = false},
                 .state_directory = scratch.Child("state"),
                 .jobs = 1},
      write{.is_confirmed = true, .is_offline = true, .options = {.settle_seconds = 0}} {
  connection.site.policy.retries = 0;
  store.MakeDirectory(kRoot);
}

std::string FakeWarehouse::AddTable(const std::string& name, FakeDescriptor descriptor) {
  const std::string location = catalog.AddTable(name, std::move(descriptor));
  store.MakeDirectory(location);
  return location;
}

std::string FakeWarehouse::AddPartition(const std::string& table, const std::string& name, FakeDescriptor descriptor) {
  const std::string location = catalog.AddPartition(table, name, std::move(descriptor));
  store.MakeDirectory(location);
  return location;
}

ScanRequest FakeWarehouse::Scan(Strings tables) {
  return {.tables = std::move(tables), .engines = {"hive-2.3", "spark-3.5", "trino-434"}};
}

Report FakeWarehouse::Check(Strings tables) {
  return Must(RunCheck(connection, {.scan = Scan(std::move(tables)), .no_cache = true}, observer)).report;
}

Report FakeWarehouse::Preview(const std::string& sql) {
  return Must(RunPreview(connection, {.scan = Scan(), .sources = {.statements = {sql}}}, observer));
}

Plan FakeWarehouse::PlanRepair(const std::string& table, PlanRequest request) {
  request.scan = Scan({table});
  return Must(MakeRepairPlan(connection, request, observer));
}

Plan FakeWarehouse::PlanAlter(const std::string& sql) {
  return Must(MakeAlterPlan(connection, {.scan = Scan()}, {.statements = {sql}}, observer));
}

Result<RunReport> FakeWarehouse::Apply(Plan plan) {
  const Json json = Seal(plan);
  return RunApply(connection, {Must(PlanFromJson(json)), json.Dump()}, {.write = write}, observer);
}

Result<RunReport> FakeWarehouse::Undo() { return RunUndo(connection, {.write = write, .run = "last"}, observer); }

void FakeWarehouse::ExpectRepairLaws(const std::string& table, const Plan& plan) {
  const auto states = catalog.States();
  const auto files = store.Files();
  ASSERT_EQ(ComplaintsOf(Apply(plan)), "");
  EXPECT_EQ(Alarms(Check({table})), Strings());
  EXPECT_EQ(StepKinds(PlanRepair(table)), Strings());
  ASSERT_EQ(ComplaintsOf(Undo()), "");
  EXPECT_EQ(catalog.States(), states);
  EXPECT_EQ(store.Files(), files);
}

Strings Alarms(const Report& report) {
  Strings rules;
  for (const Finding& finding : report.findings) {
    if (finding.severity > Severity::kNote) rules.push_back(finding.rule);
  }
  return rules;
}

Finding FindingOf(const Report& report, std::string_view rule) {
  if (const auto count = std::ranges::count(report.findings, rule, &Finding::rule); count != 1)
    throw std::runtime_error(fmt::format("{} has {} findings", rule, count));
  return *std::ranges::find(report.findings, rule, &Finding::rule);
}

Strings StepKinds(const Plan& plan) {
  Strings kinds;
  for (const PlanStep& step : plan.steps) kinds.emplace_back(step.type->name);
  return kinds;
}

std::string ComplaintsOf(const Result<RunReport>& report) {
  if (!report) return report.error().message;
  if (report->succeeded) return "";
  Strings complaints{report->run.status};
  for (const TableResult& table : report->tables) complaints.push_back(Join(table.messages, "; "));
  return Join(complaints, ": ") + " " + Join(report->advice, " ");
}

}  // namespace hivemend
