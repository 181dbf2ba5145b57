#include "operations/history.h"

#include <algorithm>

#include "catalog/back_end.h"
#include "operations/planned_session.h"
#include "operations/state_directory.h"
#include "repair/proof/sample_rows.h"
#include "repair/run/moving_work.h"

namespace hivemend {

namespace {

/// The journal holds no cell, so rows come from today's files.
Json SampleRowOf(Connection connection, const RunHistory& history, const std::string& table, Observer& observer) {
  const MetastoreName& metastore = history.run.metastore;
  if (connection.metastore.empty() && CapabilitiesOf(metastore).opens_by_name)
    connection.metastore = metastore.IsLive() ? metastore.name : metastore.addresses.at(0);
  if (connection.mappings.empty()) connection.mappings = history.run.mappings;
  ScanRequest scan = AsPlanned(history.plan, {table});
  scan.samples = true;
  Json row;
  const Status read = WithTodaysDraft(connection, scan, observer, [&](const ScanContext&, Draft& draft) {
    row = RowBeforeAndAfter(draft, history.plan.StepsOf(table));
    return Status();
  });
  return read ? row : Json("No row could be read: " + read.error().message);
}

}  // namespace

Result<RunList> ListRuns(const Connection& connection) {
  HM_ASSIGN(const Journal journal, OpenJournal(connection, Journal::Use::kRead));
  return journal.Runs().transform(
      [&](std::vector<RunRecord> runs) { return RunList{journal.path(), std::move(runs)}; });
}

Result<RunHistory> ReadRunHistory(const Connection& connection, const HistoryRequest& request, Observer& observer) {
  HM_ASSIGN(const Journal journal, OpenJournal(connection, Journal::Use::kRead));
  RunHistory history;
  HM_ASSIGN(history.run, FindRun(journal, request.run, nullptr));
  HM_ASSIGN(history.plan, PlanOf(journal, history.run));
  HM_ASSIGN(history.undos, journal.Runs());
  std::erase_if(history.undos, [&](const RunRecord& run) { return run.undoes != history.run.id; });
  std::ranges::reverse(history.undos);
  HM_ASSIGN(history.purges, journal.Purges(history.run.id));
  for (const PlannedTable& table : history.plan.tables) {
    HM_ASSIGN(const JournalEntries entries, journal.Entries(history.run.id, table.name));
    history.entries.append_range(entries);
    if (request.samples && !entries.empty() && !HasMoves(entries) && table.renamed_to.empty() && !table.rewrite)
      history.sample_rows[table.name] = SampleRowOf(connection, history, table.name, observer);
  }
  return history;
}

}  // namespace hivemend
