#include "operations/rehearse.h"

#include "operations/planned_session.h"
#include "operations/rehearsal_stage.h"
#include "operations/writing_session.h"
#include "repair/narrowed_plan.h"
#include "repair/plan_json.h"
#include "scan/engine_read.h"

namespace hivemend {

namespace {

/// Each engine's answer is held in memory. The run itself verifies every row.
constexpr std::size_t kComparedRows = 20'000;

using Answers = std::map<std::pair<std::string, std::string>, Answer>;

Result<Answers> ReadTables(const Connection& connection, const Plan& plan, bool is_after, Observer& observer) {
  Strings names;
  for (const PlannedTable& table : plan.tables) names.push_back(is_after ? table.NameAfter() : table.name);
  HM_ASSIGN(const Session session, Session::Open(connection, AsPlanned(plan, names), {}, observer));
  Answers answers;
  for (std::size_t i = 0; i < names.size(); ++i) {
    HM_ASSIGN(const TableOutline* const outline, session.warehouse->Find(names[i]));
    HM_ASSIGN(const Table table, session.warehouse->catalog().ReadTable(*outline));
    for (const EngineProfile& engine : session.rules.engines) {
      HM_ASSIGN(answers[std::pair(plan.tables[i].name, engine.name)],
                ReadAsEngine(*session.warehouse, table, engine, {.limit = kComparedRows}));
    }
  }
  return answers;
}

Status RunOnStage(const RehearsalStage& stage, const PlanFile& file, RehearsalReport& report, Observer& observer) {
  const Plan& plan = file.plan;
  HM_ASSIGN(const Answers before, ReadTables(stage.connection, plan, false, observer));
  HM_ASSIGN(WritingSession session,
            WritingSession::Open(stage.connection, {.is_confirmed = true, .is_offline = true, .sandbox = stage.sandbox},
                                 observer));
  HM_ASSIGN(RunReport run, session.Run(plan, file.text, session.NewRun(plan, ""), TablesOf(plan), WorkToApply));
  CheckAfterwards(stage.connection, plan, run, observer);
  HM_TRY(session.journal().EndAttempt(run.run.id, run.run.status, run.Outcome()));
  run.succeeded = run.run.status == run_status::kDone && run.unexpected.empty();
  report.run = run;
  if (run.run.status != run_status::kDone) return {};
  HM_ASSIGN(const Answers after, ReadTables(stage.connection, plan, true, observer));
  for (const auto& [key, answer] : after)
    report.readings.push_back({key.first, key.second, AnswerChange::Between(before.at(key), answer)});
  return {};
}

}  // namespace

Result<RehearsalReport> RunRehearsal(const Connection& connection, Plan whole, const RehearseRequest& request,
                                     Observer& observer) {
  if (whole.steps.empty()) return Invalid("the plan has no steps");
  if (whole.relocation) return Invalid("the plan changes no file; to try it, apply it to a snapshot of the metastore");
  if (!MovesIn(PointersTo(whole.steps)).empty())
    return Invalid(
        "the plan moves files, and knows each by its identity in the store, which a copy lacks; `apply --dry-run` "
        "tries each move where the files are");
  HM_ASSIGN(const PartitionFilter filter, PartitionFilter::Parse(request.partitions));
  PlanFile file;
  HM_ASSIGN(file.plan, Narrowed(std::move(whole), filter));
  file.text = Seal(file.plan).Dump();
  HM_ASSIGN(const RehearsalStage stage, RehearsalStage::Build(connection, file.plan, request.directory));
  RehearsalReport report{.directory = request.directory,
                         .copied = stage.copied,
                         .shows_cells = request.samples,
                         .metastore = stage.connection.metastore,
                         .mappings = stage.connection.mappings};
  HM_TRY(RunOnStage(stage, file, report, observer));
  return report;
}

}  // namespace hivemend
