#include "report/report_page.h"

#include "model/location.h"
#include "report/report_json.h"
#include "rules/registry.h"
#include "types/datetime.h"

namespace hivemend {
namespace {

/// A short list for each, since there may be 50,000.
Json TablesOnPage(const Report& report) {
  Json::Array tables;
  for (const TableSummary& table : report.table_summaries) {
    const std::string_view why =
        std::array<std::string_view, 5>{"", NameOf(table.kind), "not checked", "depth", "hidden"}.at(
            std::to_underlying(table.unjudged));
    tables.emplace_back(Json::Array{table.name, NameOf(table.state), table.owner, table.team, why});
  }
  return tables;
}

/// The database in whose directory an orphan lies.
std::string DatabaseAround(const std::string& path, const std::vector<Database>& databases) {
  std::pair<std::size_t, std::string> nearest;
  for (const Database& database : databases) {
    for (const std::string& location : database.locations) {
      if (IsWithin(path, location) && location.size() > nearest.first) nearest = {location.size(), database.name};
    }
  }
  return nearest.second;
}

/// By its id, what the page has of a finding beyond the JSON report.
Json MoreOfFindings(const Report& report, const PageDetails& details, const CommandOptions& options) {
  Json::Object all;
  const auto add = [&](const Finding& finding) {
    Json more = Json::Object();
    if (Json repair = RepairJson(report, finding, options); !repair.IsNull()) more.Set("repair", std::move(repair));
    if (finding.table.empty()) more.Set("database", DatabaseAround(finding.path, details.databases));
    Json::Array ranges;
    for (const auto& [first, last, start, count] : finding.ranges)
      ranges.emplace_back(Json::Array{first, last, start, count});
    if (!ranges.empty()) more.Set("ranges", std::move(ranges));
    all.emplace_back(finding.id, std::move(more));
  };
  std::ranges::for_each(report.findings, add);
  if (report.baseline) std::ranges::for_each(report.baseline->unchanged, add);
  return all;
}

}  // namespace

std::string ToHtml(const Report& report, const PageDetails& details, const CommandOptions& options,
                   const std::string& language) {
  Json::Object pictures;
  for (const TableSummary& table : report.table_summaries) {
    if (const auto found = details.pictures.find(table.name); found != details.pictures.end())
      pictures.emplace_back(*found);
  }
  Json::Object rules;
  for (const Rule* rule : AllRules())
    rules.emplace_back(rule->name, language == "zh" ? rule->summary_zh : rule->summary);
  Json data = Json::Object{{"language", language},
                           {"only_rules", report.only_rules},
                           {"skipped_rules", report.skipped_rules},
                           {"only_teams", report.only_teams},
                           {"made_at", Timestamp{Now()}.ToString()}};
  data.Set("report", ToJson(report))
      .Set("tables", TablesOnPage(report))
      .Set("pictures", std::move(pictures))
      .Set("more", MoreOfFindings(report, details, options))
      .Set("rules", std::move(rules));
  // With no "<" in it, no name can end its element. The page's script makes only text of it.
  return ReplaceAll(ReportPageTemplate(), "THE_DATA", ReplaceAll(data.Dump(), "<", "\\u003c"));
}

}  // namespace hivemend
