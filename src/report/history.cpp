#include "report/history.h"

#include "base/wording.h"
#include "model/shown_parameters.h"
#include "report/plan_text.h"
#include "types/datetime.h"

namespace hivemend {
namespace {

/// Statistics, grants and most parameters are kept for undo, and not for show.
Json Shown(State state) {
  state.erase(state::kRecord);
  if (state.contains(state::kColumns)) state[state::kColumns] = ColumnsField(ColumnsIn(state[state::kColumns]));
  for (auto& [field, value] : state) {
    if (field.starts_with(state::kStatistics) || field == state::kGrants || !MayBeShown(field, value))
      value = ValueWords(field, value);
  }
  return state.empty() ? Json() : ToJson(state);
}

std::vector<Spans> Headed(const std::vector<Strings>& rows) {
  std::vector<Spans> grid;
  for (const Strings& row : rows) {
    Spans& line = grid.emplace_back();
    for (const std::string& cell : row) line.emplace_back(cell, grid.size() == 1 ? Style::kDim : Style::kPlain);
  }
  return grid;
}

}  // namespace

Json ToJson(const RunRecord& run) {
  Json::Array attempts;
  for (const Attempt& each : run.attempts) {
    attempts.emplace_back(Json::Object{{"who", each.who},
                                       {"began_at", each.began_at},
                                       {"ended_at", each.ended_at == 0 ? Json() : Json(each.ended_at)},
                                       {"outcome", Json::StringOrNull(each.outcome)}});
  }
  return Json::Object{{"id", run.id},
                      {"undoes", Json::StringOrNull(run.undoes)},
                      {"status", run.status},
                      {"purpose", run.purpose},
                      {"plan_hash", run.plan_hash},
                      {"metastore", run.metastore.name},
                      {"change_count", run.changes},
                      {"sittings", std::move(attempts)}};
}

Json ToJson(const RunHistory& history) {
  Json::Array changes;
  for (const JournalEntry& entry : history.entries) {
    changes.emplace_back(Json::Object{{"table", entry.table},
                                      {"step", entry.step},
                                      {"kind", entry.type->name},
                                      {"items", entry.items},
                                      {"before", Shown(entry.from)},
                                      {"after", Shown(entry.to)},
                                      {"done", entry.done},
                                      {"at", entry.at}});
  }
  Strings undos;
  for (const RunRecord& undo : history.undos) undos.push_back(undo.id);
  Strings purged;
  for (const PurgeRecord& purge : history.purges) purged.push_back(purge.table);
  Json::Object members = ToJson(history.run).Members();
  members.emplace(members.begin(), "format_version", 1);
  return Json(std::move(members))
      .Set("undone_by", undos)
      .Set("purged", purged)
      .Set("changes", std::move(changes))
      .Set("samples", Json::Object(history.sample_rows.begin(), history.sample_rows.end()));
}

std::vector<Strings> RunRows(const std::vector<RunRecord>& runs) {
  std::vector<Strings> rows{{"run", "when (UTC)", "who", "status", "changes", "metastore", "what"}};
  for (const RunRecord& run : runs) {
    const Attempt& last = run.attempts.back();
    rows.push_back({run.id, Timestamp{last.began_at}.ToString(), last.who, run.status, Grouped(run.changes),
                    run.metastore.name, run.undoes.empty() ? run.purpose : "undo " + run.undoes});
  }
  return rows;
}

std::vector<Strings> AttemptRows(const RunHistory& history) {
  std::vector<Strings> rows{{"action", "began (UTC)", "ended", "who", "outcome"}};
  std::vector<RunRecord> runs{history.run};
  runs.append_range(history.undos);
  for (const RunRecord& run : runs) {
    for (const Attempt& each : run.attempts) {
      rows.push_back({run.undoes.empty() ? "apply" : "undo " + run.id, Timestamp{each.began_at}.ToString(),
                      each.ended_at == 0 ? "-" : Timestamp{each.ended_at}.ToString(), each.who,
                      each.ended_at == 0 ? "still running, or killed" : each.outcome});
    }
  }
  for (const PurgeRecord& each : history.purges)
    rows.push_back({"purge", Timestamp{each.began_at}.ToString(),
                    each.ended_at == 0 ? "-" : Timestamp{each.ended_at}.ToString(), each.who, each.table});
  return rows;
}

void WriteRuns(Page& page, const std::vector<RunRecord>& runs) { page.Grid(Headed(RunRows(runs)), 0); }

void WriteHistory(Page& page, const RunHistory& history) {
  const RunRecord& run = history.run;
  page.Line({{"Run " + run.id, Style::kBold},
             fmt::format(": {}, {}", run.undoes.empty() ? run.purpose : "undo " + run.undoes, run.status)});
  page.Grid({{{"metastore", Style::kDim}, run.metastore.name},
             {{"plan", Style::kDim},
              fmt::format("{}, by {} at {} UTC", run.plan_hash, history.plan.created_by,
                          Timestamp{history.plan.created_at}.ToString())}});
  page.Grid(Headed(AttemptRows(history)));
  for (const JournalEntry& entry : history.entries) {
    page.Line();
    page.Line({{entry.table, Style::kBold},
               fmt::format(", step {} ({}): {}", entry.step, entry.type->name, ItemsWords(entry.items)),
               {entry.done ? "" : " (started; its end was not recorded)", Style::kYellow}});
    page.Grid(FieldLines(entry.from, entry.to));
  }
}

}  // namespace hivemend
