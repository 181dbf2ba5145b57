#include "report/history.h"

#include "base/output_file.h"
#include "cli/commands/commands.h"
#include "cli/output.h"
#include "cli/planned_session.h"
#include "cli/state_directory.h"
#include "repair/proof/sample_rows.h"
#include "repair/run/moving_work.h"

namespace hivemend {
namespace {

/// The journal holds no cell, so rows come from today's files.
Json SampleOf(Arguments arguments, const RunHistory& history, const std::string& table) {
  const MetastoreName& metastore = history.run.metastore;
  if (arguments.metastore.empty() && (!metastore.IsLive() || metastore.route == "thrift"))
    arguments.metastore = metastore.IsLive() ? metastore.name : metastore.addresses.at(0);
  if (arguments.mappings.empty()) arguments.mappings = history.run.mappings;
  Json row;
  const Status read = WithTodaysDraft(arguments, history.plan, table, [&](const ScanContext&, Draft& draft) {
    row = RowBeforeAndAfter(draft, history.plan.StepsOf(table));
    return Status();
  });
  return read ? row : Json("No row could be read: " + read.error().message);
}

Result<RunHistory> HistoryOf(const Arguments& arguments, const Journal& journal) {
  RunHistory history;
  HM_ASSIGN(history.run, FindRun(journal, arguments.subjects[0], nullptr));
  HM_ASSIGN(history.plan, PlanOf(journal, history.run));
  HM_ASSIGN(history.undos, journal.Runs());
  std::erase_if(history.undos, [&](const RunRecord& run) { return run.undoes != history.run.id; });
  std::ranges::reverse(history.undos);
  HM_ASSIGN(history.purges, journal.Purges(history.run.id));
  for (const PlannedTable& table : history.plan.tables) {
    HM_ASSIGN(const JournalEntries entries, journal.Entries(history.run.id, table.name));
    history.entries.append_range(entries);
    if (arguments.samples && !entries.empty() && !HasMoves(entries) && table.renamed_to.empty() && !table.rewrite)
      history.sample_rows[table.name] = SampleOf(arguments, history, table.name);
  }
  return history;
}

Status ShowRuns(const Arguments& arguments, const Journal& journal, bool as_markdown) {
  HM_ASSIGN(const std::vector<RunRecord> runs, journal.Runs());
  if (as_markdown) return WriteResult(arguments, RunsAsMarkdown(runs));
  const auto as_json = [&] {
    Json::Array list;
    for (const RunRecord& run : runs) list.push_back(ToJson(run));
    return Json(Json::Object{{"format_version", 1}, {"runs", std::move(list)}});
  };
  return Emit(arguments, as_json,
              [&](Page& page) { runs.empty() ? page.Line({"No runs in " + journal.path()}) : WriteRuns(page, runs); });
}

}  // namespace

Result<ExitCode> HistoryCommand(const Arguments& arguments) {
  HM_ASSIGN(const Journal journal, OpenJournal(arguments, Journal::Use::kRead));
  const bool as_markdown =
      arguments.format == "markdown" || (arguments.format.empty() && arguments.output.ends_with(".md"));
  if (arguments.subjects.empty())
    return ShowRuns(arguments, journal, as_markdown).transform([] { return ExitCode::kClean; });
  HM_ASSIGN(const RunHistory history, HistoryOf(arguments, journal));
  const Status shown =
      as_markdown ? WriteResult(arguments, TicketOf(history))
                  : Emit(arguments, [&] { return ToJson(history); }, [&](Page& page) { WriteHistory(page, history); });
  return shown.transform([] { return ExitCode::kClean; });
}

}  // namespace hivemend
