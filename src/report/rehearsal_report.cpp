#include "report/rehearsal_report.h"

#include "base/wording.h"

namespace hivemend {
namespace {

void WriteReading(Page& page, const RehearsalReport::Reading& reading, bool shows_cells) {
  const AnswerChange& change = reading.change;
  std::vector<Spans> rows{{{"before", Style::kDim}, change.before}, {{"after", Style::kDim}, change.after}};
  if (!change.order_before.empty() && !change.order_after.empty() && change.order_before != change.order_after) {
    rows[0].back().text += fmt::format(" of ({})", Join(change.order_before, ", "));
    rows[1].back().text += fmt::format(" of ({})", Join(change.order_after, ", "));
  }
  for (const AnswerChange::Column& column : change.changed) {
    const std::string example = fmt::format(", first {} to {}", CellText(column.before), CellText(column.after));
    rows.push_back({{"changed", Style::kYellow},
                    fmt::format("{} of {}{}", Count(column.cells, "cell"), column.name, shows_cells ? example : "")});
  }
  if (change.is_compared && change.changed.empty()) rows.push_back({{"same", Style::kGreen}, "every cell, by name"});
  page.Line({{reading.table, Style::kBold}, " in " + reading.engine});
  page.Grid(rows);
}

}  // namespace

Json ToJson(const RehearsalReport& report) {
  Json::Array readings;
  for (const auto& [table, engine, change] : report.readings) {
    Json::Array changed;
    for (const AnswerChange::Column& column : change.changed) {
      Json& each = changed.emplace_back(Json::Object{{"column", column.name}, {"cells", column.cells}});
      if (report.shows_cells) each.Set("before", column.before).Set("after", column.after);
    }
    readings.emplace_back(Json::Object{{"table", table},
                                       {"engine", engine},
                                       {"before", change.before},
                                       {"after", change.after},
                                       {"columns_before", change.order_before},
                                       {"columns_after", change.order_after},
                                       {"compared", change.is_compared},
                                       {"changed", std::move(changed)}});
  }
  return Json::Object{{"format_version", 1},          {"directory", report.directory},
                      {"files", report.copied.files}, {"bytes", report.copied.bytes},
                      {"run", ToJson(report.run)},    {"readings", std::move(readings)}};
}

void WriteRehearsal(Page& page, const RehearsalReport& report, std::string_view connection_options) {
  page.Line({fmt::format("Copied the metastore and {} to {}, and ran the plan there.", report.copied.Words(),
                         report.directory)});
  WriteRunReport(page, report.run);
  page.Line();
  for (const RehearsalReport::Reading& reading : report.readings) WriteReading(page, reading, report.shows_cells);
  if (report.readings.empty()) return;
  page.Line();
  page.Line({fmt::format("To see rows: hivemend read {} --engine {}{}", report.readings[0].table,
                         report.readings[0].engine, connection_options)});
  page.Line({"Nothing else was changed. Remove the directory when you have seen enough."});
}

}  // namespace hivemend
