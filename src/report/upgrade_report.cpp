#include "report/upgrade_report.h"

#include <pugixml.hpp>
#include <ranges>
#include <set>
#include <span>

#include "base/unicode.h"
#include "base/wording.h"
#include "report/static_page.h"

namespace hivemend {
namespace {

constexpr std::size_t kTablesShown = 10;

constexpr const char* kUpgradeScope =
    "This judges what SELECT * and count(*) return for each table. It does not judge SQL: functions, casts, syntax and "
    "writes can change too.";

using CauseGroup = std::span<const UpgradeChange>;

std::vector<CauseGroup> ByCause(const UpgradeReport& report) {
  const auto key = [](const UpgradeChange& each) {
    return std::tie(each.change, each.from, each.to, each.because, each.setting);
  };
  std::vector<CauseGroup> groups;
  for (const auto group :
       report.changes | std::views::chunk_by([&](const auto& a, const auto& b) { return key(a) == key(b); }))
    groups.emplace_back(group);
  return groups;
}

template <typename Item>
std::size_t TablesAmong(const std::vector<Item>& items) {
  return std::set(std::from_range, items | std::views::transform(&Item::table)).size();
}

std::string RepairCommandOf(const UpgradeChange& change, const UpgradeReport& report, const std::string& options) {
  if (!change.has_repair) return "";
  Strings engines = report.from.engines;
  for (const std::string& engine : report.to.engines) AddOnce(engines, engine);
  std::string command =
      fmt::format("hivemend plan repair {} --engine {}", ShellQuoted(change.table), Join(engines, ","));
  for (const std::string& setting : report.to.switches) command += " --set " + ShellQuoted(setting);
  return command + options;
}

std::string GroupTitle(CauseGroup group) {
  const UpgradeChange& first = group[0];
  const char* const what =
      std::array{"queries start to fail", "values change", "rows change", "count(*) changes", "queries stop failing"}
          .at(std::to_underlying(first.change));
  return fmt::format("{} to {}, {}: {}", first.from, first.to, Count(group.size(), "table"), what);
}

std::string GroupAdvice(CauseGroup group) {
  const UpgradeChange& first = group[0];
  if (!first.setting.empty())
    return fmt::format(
        "To keep the old answer, set {} in {}. It holds for all tables, so try it here first: --to-set {}",
        first.setting, first.to, ShellQuoted(first.to + ":" + first.setting));
  return std::ranges::all_of(group, [&](const UpgradeChange& each) { return each.advice == first.advice; })
             ? first.advice
             : "";
}

std::string ChangeDetail(const UpgradeChange& change) {
  return change.columns.empty() ? change.detail : fmt::format("{}; {}", Listed(change.columns), change.detail);
}

std::string UpgradeHeadline(const UpgradeReport& report) {
  return fmt::format(
      "The answers of {} of {} change{}.", Grouped(TablesAmong(report.changes)), Count(report.tables, "table"),
      report.unknown.empty() ? "" : fmt::format("; {} cannot be predicted", Grouped(TablesAmong(report.unknown))));
}

Strings UpgradeLimits(const UpgradeReport& report) {
  const auto side = [](const UpgradeReport::Side& each) {
    return Join(each.engines, ", ") + (each.switches.empty() ? "" : " (with " + Join(each.switches, ", ") + ")");
  };
  Strings lines{fmt::format("From {} to {}.", side(report.from), side(report.to)), kUpgradeScope};
  if (!report.reads_every_row)
    lines.emplace_back("It read the first rows of each kind of file; --depth data reads them all.");
  if (!report.untested_engines.empty())
    lines.push_back("Modelled from source code and untested: " + Join(report.untested_engines, ", ") + ".");
  for (const Caveat& caveat : report.caveats) lines.push_back(caveat.reason + ".");
  return lines;
}

}  // namespace

Json ToJson(const UpgradeReport& report, const std::string& command_options) {
  Json::Array changes;
  Json::Array causes;
  for (const CauseGroup group : ByCause(report)) {
    Strings tables;
    for (const UpgradeChange& each : group) {
      tables.push_back(each.table);
      changes.emplace_back(
          Json::Object{{"table", each.table},
                       {"from", each.from},
                       {"to", each.to},
                       {"change", NameOf(each.change)},
                       {"cause", each.cause},
                       {"columns", each.columns},
                       {"detail", Json::StringOrNull(each.detail)},
                       {"setting", Json::StringOrNull(each.setting)},
                       {"advice", Json::StringOrNull(each.advice)},
                       {"command", Json::StringOrNull(RepairCommandOf(each, report, command_options))}});
    }
    const UpgradeChange& first = group[0];
    causes.emplace_back(Json::Object{{"from", first.from},
                                     {"to", first.to},
                                     {"change", NameOf(first.change)},
                                     {"cause", first.cause},
                                     {"because", first.because},
                                     {"setting", Json::StringOrNull(first.setting)},
                                     {"tables", tables}});
  }
  Json::Array unknown;
  for (const UpgradeUnknown& each : report.unknown)
    unknown.emplace_back(
        Json::Object{{"table", each.table}, {"from", each.from}, {"to", each.to}, {"reason", each.reason}});
  return Json::Object{{"format_version", 1},
                      {"from", report.from.engines},
                      {"from_switches", report.from.switches},
                      {"to", report.to.engines},
                      {"to_switches", report.to.switches},
                      {"summary", Json::Object{{"tables", report.tables},
                                               {"changed", TablesAmong(report.changes)},
                                               {"unknown", TablesAmong(report.unknown)}}},
                      {"causes", std::move(causes)},
                      {"changes", std::move(changes)},
                      {"unknown", std::move(unknown)},
                      {"limits", UpgradeLimits(report)}};
}

void WriteUpgrade(Page& page, const UpgradeReport& report, const std::string& command_options) {
  for (const CauseGroup group : ByCause(report)) {
    page.Line({{GroupTitle(group), group[0].change == AnswerShift::kStopsFailing ? Style::kYellow : Style::kRed}});
    page.Line({fmt::format("  {} [{}]", group[0].because, group[0].cause)});
    std::vector<Spans> rows;
    for (const UpgradeChange& each : group | std::views::take(kTablesShown))
      rows.push_back({{each.table, Style::kBold}, ChangeDetail(each)});
    page.Grid(rows, 4);
    if (group.size() > kTablesShown)
      page.Line(
          {fmt::format("    and {} more, which --format json or html lists", Grouped(group.size() - kTablesShown))});
    if (const std::string advice = GroupAdvice(group); !advice.empty()) page.Line({"  " + advice});
    const auto repairable = std::ranges::find_if(group, &UpgradeChange::has_repair);
    if (repairable != group.end())
      page.Line({"  To see what can be repaired: ",
                 {"$ " + RepairCommandOf(*repairable, report, command_options), Style::kCyan}});
    page.Line();
  }
  for (const UpgradeUnknown& each : report.unknown | std::views::take(2 * kTablesShown))
    page.Line({{"unknown", Style::kYellow}, {" " + each.table, Style::kBold}, ": " + each.reason});
  if (report.unknown.size() > 2 * kTablesShown) page.Line({"... and more, which --format json or html lists."});
  if (!report.unknown.empty()) page.Line();
  for (const std::string& line : UpgradeLimits(report)) page.Line({{line, Style::kDim}});
  page.Line({{UpgradeHeadline(report), Style::kBold}});
}

std::string UpgradeHtml(const UpgradeReport& report, const std::string& command_options) {
  pugi::xml_document document;
  const pugi::xml_node body = BeginStaticPage(document, "hivemend upgrade");
  AddText(body, "h1", UpgradeHeadline(report));
  for (const std::string& line : UpgradeLimits(report)) AddText(body, "p", line);
  for (const CauseGroup group : ByCause(report)) {
    AddText(body, "h2", GroupTitle(group));
    AddText(body, "p", fmt::format("{} [{}]", group[0].because, group[0].cause));
    AddText(body, "p", GroupAdvice(group));
    pugi::xml_node table = AddList(body, group.size());
    for (const UpgradeChange& each : group) {
      const pugi::xml_node row = table.append_child("tr");
      AddText(row, "td", each.table);
      const pugi::xml_node detail = AddText(row, "td", ChangeDetail(each));
      if (each.has_repair) AddText(detail, "code", RepairCommandOf(each, report, command_options));
    }
  }
  if (!report.unknown.empty()) {
    AddText(body, "h2", "What cannot be predicted");
    pugi::xml_node table = AddList(body, TablesAmong(report.unknown));
    for (const UpgradeUnknown& each : report.unknown) {
      const pugi::xml_node row = table.append_child("tr");
      AddText(row, "td", each.table);
      AddText(row, "td", each.reason);
    }
  }
  return StaticPageText(document);
}

}  // namespace hivemend
