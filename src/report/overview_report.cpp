#include "report/overview_report.h"

#include <ranges>

#include "base/wording.h"
#include "model/location.h"
#include "report/report_text.h"
#include "rules/registry.h"
#include "types/datetime.h"

namespace hivemend {
namespace {

constexpr std::size_t kPrioritiesInText = 5;
constexpr std::size_t kGroupsInText = 8;

std::string StateWords(TableState state) { return ReplaceAll(NameOf(state), "_", " "); }

Style StyleOfState(TableState state) {
  return std::array{Style::kRed, Style::kRed, Style::kYellow, Style::kGreen, Style::kDim}.at(std::to_underlying(state));
}

std::string TitleOf(const Priority& priority) {
  if (priority.tables_with_cause < 2) return fmt::format("{}: {}", priority.lead.table, priority.lead.message);
  return fmt::format(
      "{}: {}", Count(priority.tables_with_cause, "table"),
      FindRule(priority.lead.rule).transform([](const Rule* rule) { return rule->summary; }).value_or(""));
}

Json GroupsJson(const std::map<std::string, StateCounts>& groups, bool has_baseline) {
  Json::Array list;
  for (const auto& [name, counts] : groups) {
    Json& group = list.emplace_back(Json::Object{{"name", name}, {"table_states", ToJson(counts)}});
    if (has_baseline) group.Set("new", counts.fresh).Set("still_there", counts.still_there).Set("fixed", counts.fixed);
  }
  return list;
}

Strings WhatIsHidden(const Report& report, const Overview& overview) {
  Strings hidden;
  if (report.baseline && overview.all.still_there > 0)
    hidden.push_back(fmt::format("{} that the baseline has", Count(overview.all.still_there, "fault")));
  if (!report.only_rules.empty()) hidden.push_back("every rule but " + Listed(report.only_rules));
  if (!report.skipped_rules.empty())
    hidden.push_back(
        fmt::format("the {} {}", Agree(report.skipped_rules, "rule", "rules"), Listed(report.skipped_rules)));
  if (!report.ignored.empty())
    hidden.push_back(fmt::format("{} that hivemend.toml ignores", Count(report.ignored.size(), "thing")));
  if (!report.only_teams.empty()) hidden.push_back("every team but " + Listed(report.only_teams));
  return hidden;
}

std::string RepairWords(const Json& repair) {
  const std::string& status = repair["status"].AsString();
  const std::string sampled = repair["from_sample"].AsBool() ? ", going by a sample" : "";
  if (status == "ready")
    return "ready" + sampled + (repair["offline"].AsBool() ? "; the table must be offline for it" : "");
  if (status == "decision")
    return fmt::format("needs your decision ({}){}: {}", repair["flag"].AsString(), sampled,
                       repair["reason"].AsString());
  return status == "none" ? fmt::format("none{}. {}", sampled, repair["reason"].AsString())
                          : "not tried in this check; the plan tells";
}

void WritePriority(Page& page, const Report& report, std::size_t rank, const Priority& priority,
                   const CommandOptions& options) {
  const Finding& lead = priority.lead;
  page.Line({fmt::format("{}. ", rank),
             {StateWords(priority.state), StyleOfState(priority.state)},
             {" " + TitleOf(priority), Style::kBold},
             {" [" + lead.rule + "]", Style::kDim}});
  std::vector<Spans> rows;
  const auto add = [&](const char* label, Span text) { rows.push_back({{label, Style::kDim}, std::move(text)}); };
  if (priority.tables.size() > 1) add("tables", Listed(priority.tables, 5));
  rows.append_range(EngineRows(lead));
  Strings weight{ByteSize(priority.bytes)};
  if (priority.written_at > 0) weight.push_back("last written " + Timestamp{priority.written_at}.Day().ToString());
  if (priority.consumers > 0) weight.push_back(Count(priority.consumers, "consumer"));
  if (priority.bytes + priority.consumers > 0) add("at stake", Join(weight, ", "));
  if (!priority.teams.empty()) add("team", Listed(priority.teams));
  const Json repair = RepairJson(report, lead, options);
  add("repair", (priority.tables_with_cause > 1 ? "for " + lead.table + ", " : "") + RepairWords(repair));
  for (const std::string& command : repair["commands"].AsStrings()) add("", {"$ " + command, Style::kCyan});
  page.Grid(rows, 3);
}

void WriteGroups(Page& page, const char* kind, const std::map<std::string, StateCounts>& groups, std::size_t most,
                 bool has_baseline) {
  std::vector<std::pair<std::string, StateCounts>> sorted(groups.begin(), groups.end());
  std::ranges::stable_sort(sorted, std::greater(), [](const auto& each) {
    return std::tuple(each.second[TableState::kWrong], each.second[TableState::kFailing],
                      each.second[TableState::kAtRisk]);
  });
  std::vector<Spans> rows{{{kind, Style::kDim}}};
  for (const std::string_view state : kTableStateNames) rows[0].emplace_back(ReplaceAll(state, "_", " "), Style::kDim);
  if (has_baseline) rows[0].emplace_back("warnings and errors", Style::kDim);
  for (const auto& [name, counts] : sorted | std::views::take(most)) {
    Spans& row = rows.emplace_back(Spans{name});
    for (const std::uint64_t count : counts.tables) row.emplace_back(count == 0 ? "-" : Grouped(count));
    if (has_baseline)
      row.emplace_back(fmt::format("{} new, {} still there, {} fixed", Grouped(counts.fresh),
                                   Grouped(counts.still_there), Grouped(counts.fixed)));
  }
  if (sorted.size() > most)
    rows.push_back(
        {{fmt::format("and {} more, which --format json or html lists", Grouped(sorted.size() - most)), Style::kDim}});
  page.Grid(rows, 0);
  page.Line();
}

}  // namespace

std::string EngineOptionsOf(const Report& report) {
  std::string options = " --engine " + Join(report.engines, ",");
  for (const auto& [setting, source] : report.setting_sources) {
    if (source == "--set") options += " --set " + ShellQuoted(setting);
  }
  return options;
}

Json RepairJson(const Report& report, const Finding& finding, const CommandOptions& options) {
  using enum RepairOutlook::Kind;
  if (finding.severity == Severity::kNote || report.preview) return {};
  const auto known = report.outlooks.find(finding.id);
  RepairOutlook outlook = known == report.outlooks.end() ? RepairOutlook() : known->second;
  Strings commands;
  if (TraitsOf(finding.rule).needs_orphans) {
    outlook = {kDecision,
               "make sure that no other metastore owns the directory; the plan takes only what it can show to be dead",
               "--root"};
    commands.push_back(fmt::format("hivemend plan clean --root {} -o plan.json{}",
                                   ShellQuoted(ParentPath(finding.path)), options.connection));
  } else if (finding.table.empty()) {
    outlook = {kNone, finding.next_step};
  } else if (outlook.kind != kNone) {
    for (const std::string& answer : outlook.answers.empty() ? Strings{""} : outlook.answers)
      commands.push_back(fmt::format("hivemend plan repair {}{} -o plan.json{}{}", ShellQuoted(finding.table),
                                     answer.empty() ? "" : " " + answer, options.for_plans, options.connection));
  }
  return Json::Object{{"status", NameOf(outlook.kind)},           {"reason", Json::StringOrNull(outlook.reason)},
                      {"flag", Json::StringOrNull(outlook.flag)}, {"commands", commands},
                      {"offline", outlook.needs_offline},         {"from_sample", outlook.is_from_sample}};
}

Json ToJson(const StateCounts& counts) {
  Json::Object states;
  for (const auto& [name, count] : std::views::zip(kTableStateNames, counts.tables)) states.emplace_back(name, count);
  return states;
}

void AddOverviewJson(const Report& report, const Overview& overview, Json& json) {
  Json::Array priorities;
  for (const Priority& each : overview.priorities) {
    priorities.emplace_back(
        Json::Object{{"table", each.lead.table},
                     {"tables", each.tables},
                     {"findings", each.findings},
                     {"rule", each.lead.rule},
                     {"state", NameOf(each.state)},
                     {"title", TitleOf(each)},
                     {"teams", each.teams},
                     {"consumers", each.consumers},
                     {"bytes", each.bytes},
                     {"written_at", each.written_at > 0 ? Json(each.written_at) : Json()},
                     {"repair", RepairJson(report, each.lead, {.for_plans = EngineOptionsOf(report)})}});
  }
  Json::Object by_state;
  for (const TableState state :
       {TableState::kWrong, TableState::kFailing, TableState::kAtRisk, TableState::kNotJudged}) {
    Strings names;
    for (const TableSummary& table : report.table_summaries) {
      if (table.state == state) names.push_back(table.name);
    }
    by_state.emplace_back(NameOf(state), names);
  }
  json.Set("do_first", std::move(priorities))
      .Set("tables_by_state", std::move(by_state))
      .Set("databases", GroupsJson(overview.databases, report.baseline.has_value()))
      .Set("teams", GroupsJson(overview.teams, report.baseline.has_value()));
}

void WriteHeadline(Page& page, const Report& report, const Overview& overview) {
  using enum TableState;
  const StateCounts& all = overview.all;
  const bool is_judged = all[kNotJudged] < report.tables;
  Spans line{{is_judged ? fmt::format("{} of {} {} wrong data", Grouped(all[kWrong]), Count(report.tables, "table"),
                                      all[kWrong] == 1 || report.tables == 1 ? "returns" : "return")
                        : fmt::format("None of {} was judged in full", Count(report.tables, "table")),
              all[kWrong] > 0 ? Style::kRed : Style::kBold}};
  for (const TableState state : {kFailing, kAtRisk, kHealthy, kNotJudged}) {
    if (is_judged)
      line.append_range(Spans{state == kFailing ? "; " : ", ",
                              {fmt::format("{} {}", Grouped(all[state]), StateWords(state)),
                               all[state] > 0 ? StyleOfState(state) : Style::kPlain}});
  }
  line.emplace_back(".");
  page.Line(line);
  if (const Strings hidden = WhatIsHidden(report, overview); !hidden.empty())
    page.Line({{"Not shown: ", Style::kYellow}, Join(hidden, "; ") + "."});
}

void WriteOverview(Page& page, const Report& report, const Overview& overview, const CommandOptions& options) {
  WriteHeadline(page, report, overview);
  page.Line();
  const std::vector<Priority>& priorities = overview.priorities;
  if (!priorities.empty()) page.Line({{"Do first", Style::kBold}});
  for (std::size_t i = 0; i < std::min(priorities.size(), kPrioritiesInText); ++i)
    WritePriority(page, report, i + 1, priorities[i], options);
  if (priorities.size() > kPrioritiesInText)
    page.Line({{fmt::format("and {} more, among the findings below",
                            Grouped(priorities.size() + overview.more_priorities - kPrioritiesInText)),
                Style::kDim}});
  if (!priorities.empty()) page.Line();
  if (!overview.teams.empty()) WriteGroups(page, "team", overview.teams, SIZE_MAX >> 1, report.baseline.has_value());
  if (overview.databases.size() > 1)
    WriteGroups(page, "database", overview.databases, kGroupsInText, report.baseline.has_value());
}

}  // namespace hivemend
