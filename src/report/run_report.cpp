#include "report/run_report.h"

#include "base/wording.h"
#include "report/report_json.h"
#include "report/report_text.h"

namespace hivemend {

Json ToJson(const RunReport& report) {
  Json::Array tables;
  for (const TableResult& table : report.tables)
    tables.emplace_back(Json::Object{
        {"table", table.table}, {"status", table.status}, {"changes", table.changes}, {"messages", table.messages}});
  Json::Array findings;
  for (const Finding& finding : report.unexpected) findings.push_back(ToJson(finding));
  return Json::Object{{"format_version", 1},
                      {"run", Json::StringOrNull(report.run.id)},
                      {"undoes", Json::StringOrNull(report.run.undoes)},
                      {"plan_hash", report.run.plan_hash},
                      {"dry_run", report.dry_run},
                      {"status", report.run.status},
                      {"changes", report.Changes()},
                      {"tables", std::move(tables)},
                      {"findings", std::move(findings)},
                      {"advice", report.advice}};
}

void WriteRunReport(Page& page, const RunReport& report) {
  for (const TableResult& table : report.tables) {
    const bool done = table.status == run_status::kDone;
    page.Line({{report.dry_run && done ? "ready" : table.status, done ? Style::kGreen : Style::kRed},
               " ",
               {table.table, Style::kBold},
               done || table.changes > 0 ? ": " + Count(table.changes, "change") : ""});
    for (const std::string& message : table.messages) page.Line({"  " + message});
  }
  for (const Finding& finding : report.unexpected) WriteFinding(page, finding, "");
  const std::string action =
      report.run.undoes.empty() ? "Run " + report.run.id : "The undo of run " + report.run.undoes;
  if (report.dry_run) {
    page.Line({{fmt::format("A dry run, which wrote nothing: {} to make.", Count(report.Changes(), "change")),
                Style::kBold}});
  } else if (!report.run.id.empty()) {
    page.Line({{fmt::format("{} is {}, with {}.", action, report.run.status, Count(report.Changes(), "change")),
                Style::kBold}});
  }
  for (const std::string& line : report.advice) page.Line({line});
}

}  // namespace hivemend
