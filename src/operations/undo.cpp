#include "operations/undo.h"

#include <algorithm>

#include "base/wording.h"
#include "operations/planned_session.h"
#include "operations/state_directory.h"
#include "repair/proof/later_files.h"
#include "repair/run/moving_work.h"

namespace hivemend {

namespace {

Result<Strings> TablesWritten(const Journal& journal, const RunRecord& run, const Plan& plan) {
  Strings tables;
  for (const PlannedTable& table : plan.tables) {
    HM_ASSIGN(const bool touched, journal.HasTouched(run.id, table.name));
    if (touched) tables.push_back(table.name);
  }
  return tables;
}

/// Why the undo needs --offline; empty if it does not.
Result<std::string> ReasonForOffline(const Journal& journal, const RunRecord& run, const Plan& plan) {
  for (const PlannedTable& table : plan.tables) {
    HM_ASSIGN(const JournalEntries entries,
              table.offline.empty() && !table.rewrite ? JournalEntries() : journal.Entries(run.id, table.name));
    if ((HasMoves(entries) && !table.offline.empty()) ||
        std::ranges::contains(entries, &step_type::kReplaceFiles, &JournalEntry::type))
      return fmt::format(
          "{} must not be read while its files go back: between the steps, {}. Stop its readers, and give --offline",
          table.name, table.offline.empty() ? kOldAndNewFiles : table.offline);
  }
  return "";
}

}  // namespace

Result<RunReport> RunUndo(const Connection& connection, const UndoRequest& request, Observer& observer) {
  const WriteRequest& write = request.write;
  HM_ASSIGN(WritingSession session, WritingSession::Open(connection, write, observer));
  HM_ASSIGN(const RunRecord applied, FindRunToChange(connection, session.journal(), request.run, session.metastore()));
  if (!applied.undoes.empty())
    return Invalid("run {} is the undo of {}; to finish it undo that, and to reverse it apply the plan again",
                   applied.id, applied.undoes);
  HM_ASSIGN(const Plan plan, PlanOf(session.journal(), applied));
  RunRecord run = session.NewRun(plan, applied.id);
  if (std::string mismatch = session.Mismatch(applied.metastore); !mismatch.empty())
    return session.Refuse(run, std::move(mismatch));
  const bool is_rehearsal = !applied.metastore.IsSameAs(session.metastore());
  run.status = run_status::kDone;
  if (applied.status == run_status::kUndone && !is_rehearsal)
    return session.Finish({.run = run, .advice = {fmt::format("Run {} has been undone already.", applied.id)}});
  HM_ASSIGN(const Strings tables, TablesWritten(session.journal(), applied, plan));
  HM_ASSIGN(const std::optional<RunRecord> earlier, session.Earlier(plan, applied.id));
  // Once the apply has gone on since, what an earlier undo found no longer holds.
  if (earlier && (is_rehearsal ? earlier->status != run_status::kDone : applied.status == run_status::kUndoing))
    run = *earlier;

  const UndoPreview preview = [&](const std::string& table, const std::vector<const PlanStep*>& steps,
                                  const Strings& later) {
    ScanRequest scan = AsPlanned(plan, {table});
    scan.consumers = request.consumers;
    return WithTodaysDraft(connection, scan, observer, [&](const ScanContext& context, Draft& today) {
      return CheckUndoSpares(context, today, steps, later);
    });
  };
  const WorkFinder find_work = [&](RunContext& context, const PlannedTable& table) {
    return WorkToUndo(context, table, [&](const std::string& name, const auto& steps, const Strings& later) {
      return context.keep_lease_during([&] { return preview(name, steps, later); });
    });
  };
  if (write.dry_run)
    return session.DryRun(plan, run, tables, find_work).transform([&](RunReport report) {
      return session.Finish(std::move(report));
    });
  HM_ASSIGN(std::string offline, write.is_offline ? "" : ReasonForOffline(session.journal(), applied, plan));
  if (!offline.empty()) return session.Refuse(run, offline + session.AlsoAskForSandbox(plan));
  const std::string question = fmt::format(
      "Undo run {} ({}), with {} on {}?{}", applied.id, applied.purpose, Count(applied.changes, "change"),
      session.metastore().name, plan.RequiresOffline() ? " Its tables must be offline again meanwhile." : "");
  if (!write.is_confirmed && !observer.Confirm(question)) return session.Refuse(run, "you did not answer yes");
  HM_ASSIGN(RunReport report, session.Run(plan, "", run, tables, find_work, !is_rehearsal));
  if (is_rehearsal)
    report.advice.push_back(
        fmt::format("Run {} wrote to {}, and is not undone there.", applied.id, applied.metastore.name));
  return session.Finish(std::move(report));
}

}  // namespace hivemend
