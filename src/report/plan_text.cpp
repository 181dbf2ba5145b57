#include "report/plan_text.h"

#include <algorithm>
#include <span>

#include "base/wording.h"
#include "catalog/back_end.h"
#include "report/migration_report.h"
#include "report/report_text.h"

namespace hivemend {
namespace {

constexpr std::size_t kChangesShown = 5;

Span MarkOf(const PlanStep& step) {
  const char mark = step.type->mark;
  return {std::string(1, mark), mark == '+' ? Style::kGreen : mark == '-' ? Style::kRed : Style::kYellow};
}

void WriteStep(Page& page, const PlanStep& step) {
  page.Line({"  ",
             MarkOf(step),
             {fmt::format(" step {}{}: {}", step.id,
                          step.cutover == Cutover::kEither   ? ""
                          : step.cutover == Cutover::kOnline ? ", without --offline"
                                                             : ", with --offline",
                          step.summary),
              Style::kBold},
             {step.rule.empty() ? "" : " [" + step.rule + "]", Style::kDim}});
  for (const Change& change : std::span(step.changes).first(std::min(kChangesShown, step.changes.size()))) {
    if (step.type == &step_type::kMoveFiles) {
      page.Grid({{"from", change.items.at(0)}, {"to", std::string(Lookup(change.after, state::kPlace))}}, 6);
      continue;
    }
    if (change.items != Strings{""}) page.Line({"      ", ItemsWords(change.items)});
    // A backup table is the table as it was.
    const bool is_backup = !step.subject.empty() && !change.after.contains(state::kViewText);
    std::vector<Spans> lines = is_backup ? std::vector<Spans>() : FieldLines(change.before, change.after);
    Strings unseen;
    for (const std::string& field : change.unset) {
      if (!change.before.contains(field) && field != state::kExists) unseen.push_back(FieldWords(field));
    }
    if (!unseen.empty()) lines.push_back({{"-", Style::kRed}, Listed(unseen)});
    page.Grid(lines, 6);
  }
  if (step.changes.size() > kChangesShown)
    page.Line(
        {{fmt::format("      and {} more, which the saved plan lists", Grouped(step.changes.size() - kChangesShown)),
          Style::kDim}});
  page.Line({{"      safe because ", Style::kDim}, step.evidence.why, {GradeWords(step.evidence.grade), Style::kDim}});
  if (step.lifts_type_check) page.Line({{"      the server's type check is lifted for this change", Style::kDim}});
}

std::string Subjects(const Plan& plan) {
  const auto databases = static_cast<std::size_t>(std::ranges::count(plan.tables, true, &PlannedTable::is_database));
  return Count(plan.tables.size() - databases, plan.is_cleanup ? "orphan" : "table") +
         (databases > 0 ? " and " + Count(databases, "database") : "");
}

void WriteTable(Page& page, const StepIndex& steps, const PlannedTable& table) {
  page.Line({{table.name, Style::kBold}});
  for (const std::string& fix : table.fixes) page.Line({{"  repairs ", Style::kDim}, fix});
  for (const std::string& detail : table.details) page.Line({"  " + detail});
  for (const PlanStep* step : steps.Of(table.name)) WriteStep(page, *step);
  std::vector<Spans> reads;
  for (const ReadsBeforeAndAfter& each : table.reads) {
    const auto coloured = [](const std::string& words) {
      return Span(words, words == kReadsRight || words == kReadsAsStated ? Style::kGreen : Style::kRed);
    };
    const bool same = each.before == each.after;
    reads.push_back({each.engine, {same ? "before and after" : "before", Style::kDim}, coloured(each.before)});
    if (!same) reads.push_back({"", {"after", Style::kDim}, coloured(each.after)});
  }
  page.Grid(reads);
  if (!table.offline.empty())
    page.Line({{"  needs --offline: ", Style::kYellow}, "between its steps, " + table.offline});
  for (const std::string& caution : table.cautions) page.Line({{"  caution: ", Style::kYellow}, caution});
  table.consumers.empty() ? page.Line() : WriteConsumers(page, table.consumers, 2);
}

}  // namespace

std::string ItemsWords(const Strings& items) { return items == Strings{""} ? "the table" : Listed(items); }

std::vector<Spans> FieldLines(const State& from, const State& to) {
  std::vector<Spans> lines;
  Strings fields = Transition{"", from, to}.Changed();
  std::ranges::sort(fields);
  for (const std::string& field : fields) {
    if (field == state::kExists || field == state::kRecord) continue;
    std::string was = ValueWords(field, FieldOf(from, field));
    std::string is = ValueWords(field, FieldOf(to, field));
    if (was == is && field == state::kColumns) {
      was = from.at(field);
      is = to.at(field);
    }
    if (was == is) {
      lines.push_back({{"~", Style::kYellow}, FieldWords(field), "changes"});
      continue;
    }
    if (from.contains(field)) lines.push_back({{"-", Style::kRed}, FieldWords(field), was});
    if (to.contains(field)) lines.push_back({{"+", Style::kGreen}, FieldWords(field), is});
  }
  return lines;
}

void WritePlan(Page& page, const Plan& plan) {
  const StepIndex steps(plan);
  for (const PlannedTable& table : plan.tables) WriteTable(page, steps, table);
  for (const Declined& each : plan.declined) {
    page.Line({{each.rule.empty() ? "declined" : "declined[" + each.rule + "]", Style::kYellow},
               " ",
               {each.table, Style::kBold},
               ": " + each.reason});
    for (const std::string& detail : each.details) page.Line({"  " + detail});
    if (each.partition_count > 0)
      page.Line({{"  " + Count(each.partition_count, "partition") + ": ", Style::kDim},
                 Listed(Strings(each.partitions.begin(),
                                each.partitions.begin() + std::min<std::ptrdiff_t>(4, std::ssize(each.partitions)))) +
                     (each.partition_count > 4 ? ", ..." : "")});
  }
  for (const std::string& caution : plan.cautions) page.Line({{"caution: ", Style::kYellow}, caution});
  if (!plan.declined.empty()) page.Line();
  if (plan.verdicts) WriteVerdicts(page, *plan.verdicts);
  const bool cleans = plan.is_cleanup;
  std::vector<Spans> facts{
      {{"metastore", Style::kDim},
       plan.metastore.name + (plan.metastore.IsLive() ? "" : ", so the plan applies only to a snapshot")},
      {{"engines", Style::kDim},
       Join(plan.engines, ", ") + (plan.switches.empty() ? "" : " with " + Join(plan.switches, ", "))}};
  if (plan.relocation) facts.pop_back();
  if (cleans)
    facts.back() = {{"also owners", Style::kDim},
                    plan.other_metastores.empty() ? "none" : Join(plan.other_metastores, ", ")};
  if (plan.Quarantined().files > 0)
    facts.push_back({{"quarantine", Style::kDim}, plan.Quarantined().Words() + ", until `purge` deletes them"});
  for (const std::string& privilege : plan.privileges)
    facts.push_back({{&privilege == plan.privileges.data() ? "privileges" : "", Style::kDim}, privilege});
  if (!plan.steps.empty() && !cleans && plan.metastore.IsLive() && !CapabilitiesOf(plan.metastore).fires_events)
    facts.push_back({{"caches", Style::kDim}, std::string(kCacheAdvice)});
  if (!plan.steps.empty()) facts.push_back({{"hash", Style::kDim}, plan.hash});
  page.Grid(facts, 0);
  page.Line({{plan.steps.empty()
                  ? fmt::format("Nothing to apply{}.",
                                plan.declined.empty() ? "" : ", and " + Grouped(plan.declined.size()) + " declined")
                  : fmt::format("Plan: {} on {}, and {} declined.", Count(plan.steps.size(), "step"), Subjects(plan),
                                Grouped(plan.declined.size())),
              Style::kBold}});
  if (plan.steps.empty()) {
    for (const std::string& line : plan.left_alone) page.Line({line + "."});
  }
  if (plan.notes_left > 0)
    page.Line({fmt::format("{} with a note that does no harm today, left alone; --notes repairs those too.",
                           Count(plan.notes_left, "table"))});
}

}  // namespace hivemend
