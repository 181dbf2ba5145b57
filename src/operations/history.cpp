#include "operations/history.h"

#include <algorithm>

#include "catalog/back_end.h"
#include "operations/planned_session.h"
#include "operations/state_directory.h"
#include "repair/proof/sample_rows.h"
#include "repair/run/moving_work.h"

namespace hivemend {

namespace {

/// A rewritten partition under its old columns, over the old files in their quarantine.
TableFacts ScanOldFiles(const ScanContext& context, const PlannedTable& planned, const Rewrite& rewrite, Table table) {
  const Preconditions& was = planned.preconditions;
  const Preconditions::Place* const place = was.Find(rewrite.partitions.at(0));
  Restate(table, was.table);
  StorageDescriptor storage = *table.storage;
  if (place != nullptr) Restate(storage, was.storages.at(place->storage));
  std::string location = place != nullptr ? was.LocationOf(*place) : rewrite.root;
  // A switch without a pause leaves them where they were.
  if (!context.warehouse.resolver().Resolve(rewrite.Side()).and_then(&Address::Probe))
    location = rewrite.BackupOf(location);
  table.location = rewrite.BackupOf(rewrite.root);
  table.spark_path.clear();
  return ScanAsPartitions(context, {.table = table},
                          {{rewrite.partitions[0], location, std::make_shared<StorageDescriptor>(std::move(storage))}});
}

Json RowOfChangedFiles(const ScanContext& today, const PlannedTable& planned, const Draft& draft) {
  ScanOptions options = today.options;
  options.sample_every_layout = true;
  const ScanContext context{today.warehouse, options, today.workers, today.progress};
  std::vector<Partition> places = draft.subject().Places();
  const std::optional<Rewrite>& rewrite = planned.rewrite;
  std::erase_if(places, [&](const Partition& each) { return rewrite && each.name != rewrite->partitions.at(0); });
  places.resize(std::min<std::size_t>(places.size(), 1));
  return RowOfTwoScans(draft.options().engines,
                       rewrite ? ScanOldFiles(context, planned, *rewrite, draft.table()) : TableFacts(),
                       ScanAsPartitions(context, {.table = draft.table()}, std::move(places)));
}

/// The journal holds no cell, so rows come from today's files.
Json SampleRowOf(Connection connection, const RunHistory& history, const StepIndex& steps, const PlannedTable& table,
                 bool changes_files, Observer& observer) {
  const MetastoreName& metastore = history.run.metastore;
  if (connection.metastore.empty() && CapabilitiesOf(metastore).opens_by_name)
    connection.metastore = metastore.IsLive() ? metastore.name : metastore.addresses.at(0);
  if (connection.mappings.empty()) connection.mappings = history.run.mappings;
  ScanRequest scan = AsPlanned(history.plan, {history.run.undoes.empty() ? table.NameAfter() : table.name});
  scan.samples = true;
  Json row;
  const Status read = WithTodaysDraft(connection, scan, observer, [&](const ScanContext& context, Draft& draft) {
    row = changes_files ? RowOfChangedFiles(context, table, draft) : RowBeforeAndAfter(draft, steps.Of(table.name));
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
  const StepIndex steps(history.plan);
  for (const PlannedTable& table : history.plan.tables) {
    HM_ASSIGN(const JournalEntries entries, journal.Entries(history.run.id, table.name));
    history.entries.append_range(entries);
    if (request.samples && !entries.empty() && table.IsTable())
      history.sample_rows[table.name] = SampleRowOf(
          connection, history, steps, table, HasMoves(entries) || !table.renamed_to.empty() || table.rewrite, observer);
  }
  return history;
}

}  // namespace hivemend
