#include "operations/purge.h"

#include <algorithm>

#include "operations/state_directory.h"

namespace hivemend {

namespace {

struct RunToPurge {
  RunRecord run;
  Plan plan;
};

Result<std::vector<RunToPurge>> RunsToPurge(const Connection& connection, const PurgeRequest& request,
                                            const WritingSession& session) {
  std::vector<RunToPurge> runs;
  for (const std::string& name : request.runs) {
    HM_ASSIGN(RunRecord run, FindRunToChange(connection, session.journal(), name, session.metastore()));
    if (!run.undoes.empty()) return Invalid("run {} is the undo of {}, and has no quarantine", run.id, run.undoes);
    // A copy would not know what points to the files today.
    if (!run.metastore.IsSameAs(session.metastore()))
      return Invalid("run {} was made on {}, so purge it with that metastore", run.id, run.metastore.name);
    HM_ASSIGN(Plan plan, PlanOf(session.journal(), run));
    if (!request.other_metastores.empty()) plan.other_metastores = request.other_metastores;
    if (std::ranges::none_of(runs, [&](const RunToPurge& each) { return each.run.id == run.id; }))
      runs.emplace_back(std::move(run), std::move(plan));
  }
  return runs;
}

/// With `deletes`, each run is surveyed under its lock, just before.
Result<PurgeReport> PurgeRuns(const PurgeRequest& request, WritingSession& session, const std::vector<RunToPurge>& runs,
                              bool deletes, Observer& observer) {
  PurgeReport report{.dry_run = !deletes};
  for (const auto& [run, plan] : runs) {
    HM_ASSIGN(const bool is_free, deletes ? session.Claim(plan) : true);
    if (!is_free) return Invalid("another run on this host is working on the plan of run {}", run.id);
    HM_ASSIGN(const FileAccess access, session.FilesFor(plan, deletes));
    Purger purger(session.journal(), access, session.resolver(), run, plan, request.options);
    HM_ASSIGN(std::vector<Purge> purges,
              purger.Survey([&] { return session.ReadReferences(plan); }, [&] { return session.OpenReader(); }));
    if (deletes && request.write.is_confirmed &&
        std::ranges::contains(purges, std::string_view(run_status::kReady), &Purge::status))
      observer.ShowPurges(purges);
    for (Purge& purge : purges) {
      if (deletes && purge.status == run_status::kReady)
        purger.Delete(purge, [&](const PlannedTable& table) { return session.DropBackupOf(table); });
      report.purges.push_back(std::move(purge));
    }
  }
  return report;
}

}  // namespace

Result<std::optional<PurgeReport>> RunPurge(const Connection& connection, const PurgeRequest& request,
                                            Observer& observer) {
  const WriteRequest& write = request.write;
  HM_ASSIGN(WritingSession session, WritingSession::Open(connection, write, observer));
  HM_ASSIGN(const std::vector<RunToPurge> runs, RunsToPurge(connection, request, session));
  HM_ASSIGN(PurgeReport report, PurgeRuns(request, session, runs, write.is_confirmed && !write.dry_run, observer));
  if (write.is_confirmed || write.dry_run ||
      !std::ranges::contains(report.purges, std::string_view(run_status::kReady), &Purge::status))
    return report;
  observer.ShowPurges(report.purges);
  if (!observer.Confirm("Delete them?")) return std::nullopt;
  return PurgeRuns(request, session, runs, true, observer);
}

}  // namespace hivemend
