#include <algorithm>

#include "cli/commands/commands.h"
#include "cli/output.h"
#include "cli/run_control.h"
#include "cli/state_directory.h"
#include "cli/writing_session.h"
#include "repair/run/purger.h"
#include "report/purge_report.h"

namespace hivemend {
namespace {

struct RunToPurge {
  RunRecord run;
  Plan plan;
};

Result<std::vector<RunToPurge>> RunsToPurge(const Arguments& arguments, const WritingSession& session) {
  std::vector<RunToPurge> runs;
  for (const std::string& name : arguments.subjects) {
    HM_ASSIGN(RunRecord run, FindRunToChange(arguments, session.journal(), name, session.metastore()));
    if (!run.undoes.empty()) return Invalid("run {} is the undo of {}, and has no quarantine", run.id, run.undoes);
    // A copy would not know what points to the files today.
    if (!run.metastore.IsSameAs(session.metastore()))
      return Invalid("run {} was made on {}, so only that can purge it", run.id, run.metastore.name);
    HM_ASSIGN(Plan plan, PlanOf(session.journal(), run));
    if (!arguments.other_metastores.empty()) plan.other_metastores = arguments.other_metastores;
    if (std::ranges::none_of(runs, [&](const RunToPurge& each) { return each.run.id == run.id; }))
      runs.emplace_back(std::move(run), std::move(plan));
  }
  return runs;
}

void TellPurges(const std::vector<Purge>& purges) {
  Page page(false);
  WritePurgeReport(page, {true, purges});
  Notify(page.text());
}

/// With `deletes`, each run is surveyed under its lock, just before.
Result<PurgeReport> PurgeRuns(const Arguments& arguments, WritingSession& session, const std::vector<RunToPurge>& runs,
                              bool deletes) {
  const PurgeOptions options{arguments.retention.value_or(PurgeOptions::kDefaultRetention), arguments.allow_reused};
  PurgeReport report{.dry_run = !deletes};
  for (const auto& [run, plan] : runs) {
    HM_ASSIGN(const bool is_free, deletes ? session.Claim(plan) : true);
    if (!is_free) return Invalid("another run on this host is working on the plan of run {}", run.id);
    HM_ASSIGN(const FileAccess access, session.FilesFor(plan, deletes));
    Purger purger(session.journal(), access, session.resolver(), run, plan, options);
    HM_ASSIGN(std::vector<Purge> purges, purger.Survey([&] { return session.ReadReferences(plan); }));
    if (deletes && arguments.yes && std::ranges::contains(purges, std::string_view(run_status::kReady), &Purge::status))
      TellPurges(purges);
    for (Purge& purge : purges) {
      if (deletes && purge.status == run_status::kReady)
        purger.Delete(purge, [&](const PlannedTable& table) { return session.DropBackupOf(table); });
      report.purges.push_back(std::move(purge));
    }
  }
  return report;
}

}  // namespace

Result<ExitCode> PurgeCommand(const Arguments& arguments) {
  HM_ASSIGN(WritingSession session, WritingSession::Open(arguments));
  HM_ASSIGN(const std::vector<RunToPurge> runs, RunsToPurge(arguments, session));
  HM_ASSIGN(PurgeReport report, PurgeRuns(arguments, session, runs, arguments.yes && !arguments.dry_run));
  if (!arguments.yes && !arguments.dry_run &&
      std::ranges::contains(report.purges, std::string_view(run_status::kReady), &Purge::status)) {
    TellPurges(report.purges);
    if (!Confirmed(arguments, "", "Delete them?")) return ExitCode::kFindings;
    HM_ASSIGN(report, PurgeRuns(arguments, session, runs, true));
  }
  HM_TRY(Emit(arguments, [&] { return ToJson(report); }, [&](Page& page) { WritePurgeReport(page, report); }));
  return std::ranges::all_of(report.purges, &std::string::empty, &Purge::reason) ? ExitCode::kClean
                                                                                 : ExitCode::kFindings;
}

}  // namespace hivemend
