#include <algorithm>
#include <set>

#include "base/unicode.h"
#include "base/wording.h"
#include "report/history.h"
#include "report/plan_text.h"
#include "types/datetime.h"

namespace hivemend {
namespace {

constexpr std::size_t kEntriesInTicket = 50;

/// Text stays text in any Markdown, within a table too.
std::string Plain(std::string_view text) {
  const auto is_alphanumeric = [](char c) { return IsLetter(c) || IsDigit(c); };
  const std::string safe = Printable(text);
  std::string plain;
  for (std::size_t i = 0; i < safe.size(); ++i) {
    const char c = safe[i];
    const bool within_word =
        c == '_' && i > 0 && i + 1 < safe.size() && is_alphanumeric(safe[i - 1]) && is_alphanumeric(safe[i + 1]);
    if (c == '<' || c == '>' || c == '&') {
      plain += c == '<' ? "&lt;" : c == '>' ? "&gt;" : "&amp;";
      continue;
    }
    if (std::string_view("\\`*_[]|~#$").contains(c) && !within_word) plain += '\\';
    plain += c;
  }
  return plain;
}

std::string MarkdownTable(const std::vector<Strings>& rows) {
  std::string text;
  for (const Strings& row : rows) {
    for (const std::string& cell : row) text += "| " + Plain(cell) + " ";
    text += "|\n";
    if (&row == rows.data()) text += "| " + Join(Strings(row.size(), "---"), " | ") + " |\n";
  }
  return text + "\n";
}

/// What DESCRIBE shows of a table, or of a partition's own list.
std::string Describe(const std::string& title, const State& state) {
  std::vector<Strings> rows{{"col_name", "data_type", "comment"}};
  for (const ColumnRecord& column : ColumnsIn(Lookup(state, state::kColumns)))
    rows.push_back({column.name, column.type, column.comment});
  for (const ColumnRecord& key : ColumnsIn(Lookup(state, state::kKeys)))
    rows.push_back({key.name, key.type, "(partition key) " + key.comment});
  for (const char* field : {state::kLocation, state::kPath}) {
    if (state.contains(field)) rows.push_back({fmt::format("({})", FieldWords(field)), state.at(field), ""});
  }
  return fmt::format("**{}**\n\n{}", Plain(title), MarkdownTable(rows));
}

std::string DescribeBoth(const PlannedTable& table, const std::vector<const JournalEntry*>& entries) {
  State before = table.preconditions.table;
  State after = before;
  std::string of_partitions;
  std::set<std::string> changed;
  for (const JournalEntry* entry : entries) {
    if (entry->items == Strings{""} && entry->type != &step_type::kCreateTable) {
      const Strings fields = Transition{"", entry->from, entry->to}.Changed();
      Strings first = fields;
      std::erase_if(first, [&](const std::string& field) { return !changed.insert(field).second; });
      before = Patched(std::move(before), first, entry->from);
      after = Patched(std::move(after), fields, entry->to);
    } else if (entry->type == &step_type::kAlterPartitions && entry->to.contains(state::kColumns) &&
               of_partitions.empty()) {
      const std::string title = fmt::format("DESCRIBE of the partition {}, ", entry->items[0]);
      of_partitions = Describe(title + "before", entry->from) + Describe(title + "after", entry->to);
    }
  }
  return Describe("DESCRIBE before", before) + Describe("DESCRIBE after", after) + of_partitions;
}

/// What hivemend keeps for its own checks, and what DESCRIBE shows better, is left to the JSON.
bool IsForReader(const std::string& field) {
  return NamesOwnerOfPlace(field) ||
         Contains({state::kLocation, state::kManagedLocation, state::kSerde, state::kInputFormat, state::kType,
                   state::kOwner, state::kName, state::kPlace, state::kViewText},
                  field) ||
         field.starts_with(state::kSerdeParameter) ||
         (field.starts_with(state::kParameter) && !IsStamp(field) && !field.starts_with("parameter:hivemend.") &&
          field != state::kAccuracy && !field.starts_with("parameter:spark.sql.sources.schema"));
}

std::string Changes(const std::vector<const JournalEntry*>& entries) {
  std::vector<Strings> rows{{"step", "on", "what", "before", "after"}};
  std::size_t more = 0;
  for (const JournalEntry* entry : entries) {
    // The steps say how many files a rewrite replaced.
    if (entry->type->writes == StepType::Writes::kFiles && entry->type != &step_type::kMoveFiles) continue;
    const std::string step = fmt::format("{}{}", entry->step, entry->done ? "" : " (its end was not recorded)");
    const bool comes_or_goes = entry->from.empty() != entry->to.empty();
    for (const std::string& field :
         comes_or_goes ? Strings{state::kLocation} : Transition{"", entry->from, entry->to}.Changed()) {
      if (!IsForReader(field)) continue;
      if (rows.size() > kEntriesInTicket) {
        ++more;
        continue;
      }
      rows.push_back({step, ItemsWords(entry->items), FieldWords(field), ValueWords(field, FieldOf(entry->from, field)),
                      ValueWords(field, FieldOf(entry->to, field))});
    }
  }
  if (rows.size() == 1) return "";
  return "### Changes\n\n" + MarkdownTable(rows) +
         (more > 0 ? fmt::format("The JSON of this run has {} more.\n\n", Grouped(more)) : "");
}

std::string RowWordsOf(const Json& row) {
  Strings cells;
  for (const auto& [column, cell] : row.Members()) cells.push_back(column + " = " + CellText(cell));
  return row.IsObject() ? Join(cells, ", ") : row.AsString();
}

std::string SampleRow(const Json& sample) {
  if (!sample.IsObject()) return Plain(sample.IsString() ? sample.AsString() : "It has no row to show.") + "\n\n";
  std::vector<Strings> rows{{"read by", "when", "row"}, {"the raw file", "", RowWordsOf(sample["raw"])}};
  for (const Json& engine : sample["engines"].Items()) {
    for (const char* when : {"before", "after"}) {
      if (!engine[when].IsNull()) rows.push_back({engine["engine"].AsString(), when, RowWordsOf(engine[when])});
    }
  }
  return fmt::format("From {}, as the model reads it:\n\n{}", Plain(sample["file"].AsString()), MarkdownTable(rows));
}

std::string TableSection(const RunHistory& history, const StepIndex& steps, const PlannedTable& table) {
  std::vector<const JournalEntry*> entries;
  for (const JournalEntry& entry : history.entries) {
    if (entry.table == table.name) entries.push_back(&entry);
  }
  std::string text = fmt::format("## {}\n\n", Plain(table.name));
  if (entries.empty()) return text + "Nothing was written.\n\n";
  const bool undoes = !history.run.undoes.empty();
  for (const std::string& fix : table.fixes)
    text += fmt::format("- {} {}\n", undoes ? "Brings back" : "Repairs", Plain(fix));
  for (const PlanStep* step : steps.Of(table.name)) {
    if (step->cutover != Cutover::kEither && !std::ranges::contains(entries, step->id, &JournalEntry::step)) continue;
    text += fmt::format("- Step {}{}: {}. Safe because {}.\n", step->id, undoes ? ", undone" : "", Plain(step->summary),
                        Plain(step->evidence.why + GradeWords(step->evidence.grade)));
  }
  for (const std::string& detail : table.details) text += "- " + Plain(detail) + "\n";
  if (table.reads.empty()) return text + "\n" + Changes(entries);
  for (const std::string& caution : table.cautions) text += "- Caution: " + Plain(caution) + "\n";
  std::vector<Strings> reads{{"engine", "reads before", "reads after"}};
  for (const ReadsBeforeAndAfter& each : table.reads)
    reads.push_back({each.engine, undoes ? each.after : each.before, undoes ? each.before : each.after});
  text += "\n" + MarkdownTable(reads);
  if (history.sample_rows.contains(table.name))
    text += "### A row before and after the repair\n\n" + SampleRow(history.sample_rows.at(table.name));
  return text + DescribeBoth(table, entries) + Changes(entries);
}

}  // namespace

std::string TicketOf(const RunHistory& history) {
  const RunRecord& run = history.run;
  const Plan& plan = history.plan;
  std::string text = fmt::format("# hivemend run {}\n\n", Plain(run.id));
  text += MarkdownTable(
      {{"what", run.undoes.empty() ? run.purpose : "undo of run " + run.undoes},
       {"status", run.status},
       {"metastore", run.metastore.name},
       {"engines", Join(plan.engines, ", ")},
       {"plan", plan.hash},
       {"planned by", fmt::format("{}, at {} UTC", plan.created_by, Timestamp{plan.created_at}.ToString())}});
  text += MarkdownTable(AttemptRows(history));
  const StepIndex steps(plan);
  for (const PlannedTable& table : plan.tables) text += TableSection(history, steps, table);
  if (!plan.declined.empty()) text += "## Declined\n\n";
  for (const Declined& each : plan.declined)
    text += fmt::format("- Of {}: {}\n", Plain(each.table), Plain(each.reason));
  if (run.undoes.empty() && run.status != run_status::kUndone && history.purges.size() < plan.tables.size())
    text += fmt::format("{}## How to undo\n\n`hivemend undo {}`\n", plan.declined.empty() ? "" : "\n", Plain(run.id));
  return text;
}

std::string RunsAsMarkdown(const std::vector<RunRecord>& runs) { return MarkdownTable(RunRows(runs)); }

}  // namespace hivemend
