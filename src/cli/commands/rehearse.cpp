#include <algorithm>

#include "cli/commands/commands.h"
#include "cli/output.h"
#include "cli/planned_session.h"
#include "cli/rehearsal_stage.h"
#include "cli/writing_session.h"
#include "repair/narrowed_plan.h"
#include "report/plan_json.h"
#include "report/rehearsal_report.h"
#include "scan/engine_read.h"

namespace hivemend {
namespace {

/// Each engine's answer is held in memory. The run itself verifies every row.
constexpr std::size_t kComparedRows = 20'000;

using Answers = std::map<std::pair<std::string, std::string>, Answer>;

Result<Answers> ReadTables(const Arguments& arguments, const Plan& plan, bool is_after) {
  Strings names;
  for (const PlannedTable& table : plan.tables) names.push_back(is_after ? table.NameAfter() : table.name);
  HM_ASSIGN(const Session session, OpenAsPlanned(arguments, plan, names));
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

Status RunOnStage(const Arguments& staged, const Plan& plan, const std::string& text, RehearsalReport& report) {
  HM_ASSIGN(const Answers before, ReadTables(staged, plan, false));
  HM_ASSIGN(WritingSession session, WritingSession::Open(staged));
  HM_ASSIGN(report.run, session.Run(plan, text, session.NewRun(plan, ""), TablesOf(plan), WorkToApply));
  CheckAfterwards(staged, plan, report.run);
  HM_TRY(session.journal().EndSitting(report.run.run.id, report.run.run.status, OutcomeOf(report.run)));
  if (report.run.run.status != run_status::kDone) return {};
  HM_ASSIGN(const Answers after, ReadTables(staged, plan, true));
  for (const auto& [key, answer] : after)
    report.readings.push_back({key.first, key.second, AnswerChange::Between(before.at(key), answer)});
  return {};
}

}  // namespace

Result<ExitCode> RehearseCommand(const Arguments& arguments) {
  std::string text;
  HM_ASSIGN(Plan whole, LoadPlan(arguments, text));
  if (whole.steps.empty()) return Invalid("the plan has no steps");
  if (!MovesIn(PointersTo(whole.steps)).empty())
    return Invalid(
        "the plan moves files, and knows each by its identity in the store, which a copy lacks; `apply --dry-run` "
        "tries "
        "each move where the files are");
  HM_ASSIGN(const PartitionFilter filter, PartitionFilter::Parse(arguments.partitions));
  HM_ASSIGN(Plan plan, Narrowed(std::move(whole), filter));
  text = Seal(plan).Dump();
  HM_ASSIGN(const RehearsalStage stage, RehearsalStage::Build(arguments, plan));
  RehearsalReport report{.directory = arguments.into,
                         .copied = stage.copied,
                         .shows_cells = arguments.samples,
                         .connection_options = stage.arguments.connection_options};
  HM_TRY(RunOnStage(stage.arguments, plan, text, report));
  HM_TRY(Emit(arguments, [&] { return ToJson(report); }, [&](Page& page) { WriteRehearsal(page, report); }));
  const bool is_whole = report.run.run.status == run_status::kDone && report.run.unexpected.empty();
  return is_whole ? ExitCode::kClean : ExitCode::kFindings;
}

}  // namespace hivemend
