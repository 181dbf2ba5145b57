#include "report/sql_text.h"

#include <algorithm>
#include <span>

#include "base/result.h"
#include "base/unicode.h"
#include "base/wording.h"

namespace hivemend {
namespace {

std::string FileAndLine(const SourcePlace& place) { return fmt::format("{}:{}", place.file, place.line); }

std::string Described(const Consumer& consumer) {
  std::string text = consumer.kind == "view" ? "the view " + consumer.name : consumer.name;
  if (consumer.kind == "script")
    text = FileAndLine(consumer.place) + (consumer.name.empty() ? "" : ", which fills " + consumer.name);
  if (!consumer.engine.empty()) text += fmt::format(" ({})", consumer.engine);
  return consumer.through.empty() ? text : text + ", through " + consumer.through;
}

void WriteTable(Page& page, const std::string& name, const Json& table) {
  page.Line({{name, Style::kBold}, table.IsNull() ? " would be gone" : " would be"});
  std::vector<Spans> rows;
  for (const char* key : {"type", "columns", "partition_keys", "serde", "location", "path"}) {
    if (!table[key].IsNull() && !Words(table[key]).empty())
      rows.push_back({{ReplaceAll(key, "_", " "), Style::kDim}, Words(table[key])});
  }
  std::map<std::string, std::uint64_t> lists;
  for (const auto& [partition, state] : table["partitions"].Members()) ++lists[Words(state["columns"])];
  for (const auto& [columns, count] : lists) rows.push_back({{Count(count, "partition"), Style::kDim}, columns});
  page.Grid(rows);
  page.Line();
}

}  // namespace

void WriteExcerpt(Page& page, const SourcePlace& place, Style style) {
  if (place.line == 0) return;
  page.Line({{"  --> ", Style::kDim}, fmt::format("{}:{}", FileAndLine(place), place.column)});
  if (place.before.empty() && place.text.empty()) return;
  page.Line({{"   | ", Style::kDim}, place.before + place.text + place.after});
  page.Line({{"   | ", Style::kDim},
             std::string(DisplayWidth(Printable(place.before)), ' '),
             {std::string(std::max<std::size_t>(DisplayWidth(Printable(place.text)), 1), '^'), style}});
}

std::vector<Spans> ConsumerRows(const std::vector<Consumer>& consumers, std::size_t most) {
  std::vector<Spans> rows;
  for (const Consumer& consumer : std::span(consumers).first(std::min(most, consumers.size())))
    rows.push_back({{rows.empty() ? "read by" : "", Style::kDim}, Described(consumer)});
  if (consumers.size() > most) rows.push_back({"", fmt::format("and {} more", Grouped(consumers.size() - most))});
  return rows;
}

std::vector<Spans> BackfillRows(const std::vector<Backfill>& backfill) {
  std::vector<Spans> rows;
  rows.reserve(backfill.size());
  for (const Backfill& each : backfill) {
    rows.push_back({{rows.empty() ? "backfill" : "", Style::kDim},
                    fmt::format("{}. {}, filled {}from {} at {}", rows.size() + 1, each.table,
                                each.by_star ? "by SELECT * " : "", each.source, FileAndLine(each.place))});
  }
  return rows;
}

void WritePreviewOutcome(Page& page, const PreviewOutcome& preview) {
  for (const auto& [name, table] : preview.tables.Members()) WriteTable(page, name, table);
  for (const Finding& finding : preview.fixed)
    page.Line({{fmt::format("fixed[{}]", finding.rule), Style::kGreen}, ": " + FileAndLine(finding.place)});
}

}  // namespace hivemend
