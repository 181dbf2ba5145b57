#include "operations/apply.h"

#include <algorithm>

#include "operations/state_directory.h"
#include "repair/move_safety.h"

namespace hivemend {

namespace {

constexpr std::size_t kShortestHash = 8;

std::string ReasonToRefuse(const ApplyRequest& request, const WritingSession& session, const Plan& plan) {
  if (!plan.hash.starts_with(Lower(request.hash)))
    return fmt::format("the plan's hash is {}, so it is not the one that was approved", plan.hash);
  if (const std::string mismatch = session.Mismatch(plan.metastore); !mismatch.empty())
    return mismatch + "; plan again with this -m";
  for (const PlannedTable& table : plan.tables) {
    if (!table.offline.empty() && !request.write.is_offline && !request.write.dry_run &&
        !request.write.options.copies_only)
      return fmt::format(
          "{} must not be read meanwhile: between its steps, {}. Stop its readers, and give --offline{}{}", table.name,
          table.offline, session.AlsoAskForSandbox(plan),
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
    HM_ASSIGN(const Inventory aside, InventoryAt(session.resolver(), plan.RewriteOf(table->name)->Side()));
    return !purges.empty() || !kept.empty() || !aside.empty();
  }
  if (const auto moves = MovesIn(PointersTo(plan.steps)); !moves.empty()) {
    HM_TRY(session.FilesFor(plan, false));
    return std::ranges::all_of(moves, [&](const auto& move) {
      return InventoryAt(session.resolver(), move.first).transform(&Inventory::empty).value_or(false);
    });
  }
  HM_ASSIGN(const RunReport left, session.DryRun(plan, session.NewRun(plan, ""), TablesOf(plan), TasksToApply));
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

Result<RunReport> RunApply(const Connection& connection, const PlanFile& file, const ApplyRequest& request,
                           Observer& observer) {
  const Plan& plan = file.plan;
  const WriteRequest& write = request.write;
  if (!write.dry_run) NoteApply(connection, plan.hash);
  if (!request.hash.empty() && request.hash.size() < kShortestHash)
    return Invalid("--hash: give at least its first {} digits", kShortestHash);
  const Strings tables = TablesOf(plan, write.options.copies_only);
  if (write.options.copies_only && tables.empty()) return Invalid("--copy-only: the plan rewrites no file");

  HM_ASSIGN(WritingSession session, WritingSession::Open(connection, write, observer));
  RunRecord run = session.NewRun(plan, "");
  if (std::string reason = ReasonToRefuse(request, session, plan); !reason.empty())
    return session.Refuse(run, std::move(reason));
  run.status = run_status::kDone;
  if (plan.steps.empty()) return session.Finish({.run = run, .advice = {"The plan has no steps."}});

  HM_ASSIGN(const std::optional<RunRecord> earlier, session.Earlier(plan, ""));
  if (earlier && earlier->status == run_status::kDone) {
    HM_ASSIGN(const bool in_place, IsInPlace(session, plan, *earlier));
    if (in_place && FindRun(session.journal(), "last", &session.metastore()).value_or(RunRecord()).id == earlier->id)
      ForgetApply(connection);
    if (in_place)
      return session.Finish(
          {.run = run, .advice = {fmt::format("Run {} has applied this plan already.", earlier->id)}});
  }
  if (earlier && Contains({run_status::kUnfinished, run_status::kStopped, run_status::kRefused}, earlier->status))
    run = *earlier;
  if (write.dry_run)
    return session.DryRun(plan, run, tables, WorkToApply).transform([&](RunReport report) {
      return session.Finish(std::move(report));
    });

  if (!write.is_confirmed) {
    observer.ShowPlan(plan);
    if (!observer.Confirm(
            fmt::format("{} on {}?", run.id.empty() ? "Apply this" : "Resume run " + run.id, session.metastore().name)))
      return session.Refuse(run, "you did not answer yes");
  }
  const Result<Strings> in_use = session.LocationsInUse(plan);
  if (!in_use) return session.Refuse(run, in_use.error().message);
  HM_ASSIGN(RunReport report, session.Run(plan, file.text, run, tables, WorkToApply));
  if (!MovesIn(PointersTo(plan.steps)).empty()) RecheckMoves(session, plan, *in_use, report);
  // A relocation changes no reading, and the faults that it brings to light were out of reach before.
  if (!plan.is_cleanup && !plan.relocation) CheckAfterwards(connection, plan, report, observer);
  return session.Finish(std::move(report));
}

}  // namespace hivemend
