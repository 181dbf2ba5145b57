#include <algorithm>

#include "base/wording.h"
#include "cli/commands/commands.h"
#include "cli/planned_session.h"
#include "cli/run_control.h"
#include "cli/state_directory.h"
#include "cli/writing_session.h"
#include "repair/move_safety.h"
#include "report/plan_text.h"

namespace hivemend {
namespace {

constexpr std::size_t kShortestHash = 8;

std::string ReasonToRefuse(const Arguments& arguments, const WritingSession& session, const Plan& plan) {
  if (!plan.hash.starts_with(Lower(arguments.hash)))
    return fmt::format("the plan's hash is {}, so it is not the one that was approved", plan.hash);
  if (const std::string mismatch = session.Mismatch(plan.metastore); !mismatch.empty())
    return mismatch + "; plan again with this -m";
  for (const PlannedTable& table : plan.tables) {
    if (!table.offline.empty() && !arguments.offline && !arguments.dry_run && !arguments.copy_only)
      return fmt::format("{} must not be read meanwhile: between its steps, {}. Stop its readers, and give --offline{}",
                         table.name, table.offline,
                         table.rewrite ? ". Until then, --copy-only can do the long part" : "");
  }
  return "";
}

/// The metastore decides, and not the journal: a snapshot may have been put back since.
Result<bool> IsInPlace(WritingSession& session, const Plan& plan, const RunRecord& earlier) {
  if (const auto table =
          std::ranges::find_if(plan.tables, [](const PlannedTable& each) { return each.rewrite.has_value(); });
      table != plan.tables.end()) {
    HM_TRY(session.FilesFor(plan, false));
    HM_ASSIGN(const std::vector<PurgeRecord> purges, session.journal().Purges(earlier.id));
    HM_ASSIGN(const Inventory kept, InventoryAt(session.resolver(), plan.RewriteOf(table->name)->place));
    return !purges.empty() || !kept.empty();
  }
  if (const auto moves = MovesIn(PointersTo(plan.steps)); !moves.empty()) {
    HM_TRY(session.FilesFor(plan, false));
    return std::ranges::all_of(moves, [&](const auto& move) {
      return InventoryAt(session.resolver(), move.first).transform(&Inventory::empty).value_or(false);
    });
  }
  HM_ASSIGN(const RunReport left, session.Rehearse(plan, session.NewRun(plan, ""), TablesOf(plan), TasksToApply));
  return std::ranges::all_of(
      left.tables, [](const TableResult& each) { return each.status == run_status::kDone && each.changes == 0; });
}

// A table may have been registered between the reading of the metastore and a move.
void RecheckMoves(WritingSession& session, const Plan& plan, const Strings& were_in_use, RunReport& report) {
  const Status checked = report.run.id.empty() ? Status() : session.PutBackClaimed(plan, were_in_use, report);
  if (checked) return;
  report.run.status = run_status::kStopped;
  report.advice.push_back("The metastore could not be read again afterwards: " + checked.error().message);
}

}  // namespace

Result<ExitCode> ApplyCommand(const Arguments& arguments) {
  if (!arguments.dry_run) NoteAttempt(arguments, "");
  if (!arguments.hash.empty() && arguments.hash.size() < kShortestHash)
    return Invalid("--hash: give at least its first {} digits", kShortestHash);
  std::string text;
  HM_ASSIGN(const Plan plan, LoadPlan(arguments, text));
  if (!arguments.dry_run) NoteAttempt(arguments, plan.hash);
  const Strings tables = TablesOf(plan, arguments.copy_only);
  if (arguments.copy_only && tables.empty()) return Invalid("--copy-only: the plan rewrites no file");
  HM_ASSIGN(WritingSession session, WritingSession::Open(arguments));
  RunRecord run = session.NewRun(plan, "");
  if (std::string reason = ReasonToRefuse(arguments, session, plan); !reason.empty())
    return session.Refuse(run, std::move(reason));
  run.status = run_status::kDone;
  if (plan.steps.empty()) return session.Finish({.run = run, .advice = {"The plan has no steps."}});

  HM_ASSIGN(const std::optional<RunRecord> earlier, session.Earlier(plan, ""));
  if (earlier && earlier->status == run_status::kDone) {
    HM_ASSIGN(const bool in_place, IsInPlace(session, plan, *earlier));
    if (in_place && FindRun(session.journal(), "last", &session.metastore()).value_or(RunRecord()).id == earlier->id)
      ForgetAttempt(arguments);
    if (in_place)
      return session.Finish(
          {.run = run, .advice = {fmt::format("Run {} has applied this plan already.", earlier->id)}});
  }
  if (earlier && Contains({run_status::kUnfinished, run_status::kStopped, run_status::kRefused}, earlier->status))
    run = *earlier;
  if (arguments.dry_run)
    return session.Rehearse(plan, run, tables, WorkToApply).and_then([&](RunReport report) {
      return session.Finish(std::move(report));
    });

  Page page(false);
  WritePlan(page, plan);
  if (!Confirmed(
          arguments, page.text(),
          fmt::format("{} on {}?", run.id.empty() ? "Apply this" : "Resume run " + run.id, session.metastore().name)))
    return session.Refuse(run, "the answer was not yes");
  const Result<Strings> in_use = session.LocationsInUse(plan);
  if (!in_use) return session.Refuse(run, in_use.error().message);
  HM_ASSIGN(RunReport report, session.Run(plan, text, run, tables, WorkToApply));
  if (!MovesIn(PointersTo(plan.steps)).empty()) RecheckMoves(session, plan, *in_use, report);
  if (!plan.tables.at(0).is_orphan) CheckAfterwards(arguments, plan, report);
  if (report.run.status != run_status::kRefused) {
    const std::string options =
        arguments.connection_options + StateOption(arguments) + OptionText("--sandbox", {arguments.sandbox});
    report.advice.push_back(fmt::format("To go back: hivemend undo {}{}{}", report.run.id,
                                        arguments.offline && plan.ChangesFiles() ? " --offline" : "", options));
    if (plan.Quarantined().files > 0 && !arguments.copy_only)
      report.advice.push_back(
          fmt::format("To free the quarantine's space later: hivemend purge {}{}", report.run.id, options));
  }
  return session.Finish(std::move(report));
}

}  // namespace hivemend
