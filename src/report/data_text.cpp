#include "report/data_text.h"

#include "base/wording.h"

namespace hivemend {
namespace {

void WriteRows(Page& page, const Strings& names, const Json& rows, std::size_t indent) {
  std::vector<Spans> grid(1);
  for (const std::string& name : names) grid[0].emplace_back(name, Style::kDim);
  for (const Json& row : rows.Items()) {
    Spans& cells = grid.emplace_back();
    for (const Json& cell : row.Items())
      cells.emplace_back(CellText(cell), cell.IsNull() ? Style::kDim : Style::kPlain);
  }
  page.Grid(grid, indent);
}

void WriteSection(Page& page, const std::string& title, const std::vector<Spans>& grid) {
  if (grid.empty()) return;
  page.Line();
  page.Line({{title, Style::kBold}});
  page.Grid(grid);
}

std::vector<Spans> Pairs(const Json& object) {
  std::vector<Spans> rows;
  for (const auto& [key, value] : object.Members()) {
    if (!value.IsArray() && !value.IsObject() && !value.IsNull() && key != "format_version") {
      rows.push_back({{ReplaceAll(key, "_", " "), Style::kDim}, Words(value)});
    }
  }
  return rows;
}

std::string ColumnText(const Json& columns, std::size_t index) {
  if (index >= columns.Items().size()) return "";
  const Json& column = columns.Items()[index];
  return CellText(column["name"].AsString() + " " + column["type"].AsString());
}

void WriteColumnLists(Page& page, const Json& lists) {
  std::vector<Spans> grid{{{"#", Style::kDim}}};
  std::size_t longest = 0;
  for (const Json& list : lists.Items()) {
    grid[0].emplace_back(list["title"].AsString(), Style::kDim);
    longest = std::max(longest, list["columns"].Items().size());
  }
  for (std::size_t i = 0; i < longest; ++i) {
    Spans& row = grid.emplace_back(Spans{std::to_string(i + 1)});
    for (const Json& list : lists.Items()) {
      const std::string text = ColumnText(list["columns"], i);
      const bool differs = Lower(text) != Lower(ColumnText(lists.Items()[0]["columns"], i));
      row.emplace_back(differs ? "! " + (text.empty() ? "(none)" : text) : text,
                       differs ? Style::kYellow : Style::kPlain);
    }
  }
  WriteSection(page, "Column lists", grid);
}

Span Marked(const std::string& text, bool wrong) {
  return {wrong ? "! " + text : text, wrong ? Style::kRed : Style::kPlain};
}

void WriteBindings(Page& page, const Json& table_columns, const Json& layout) {
  std::vector<Spans> grid{{{"metastore", Style::kDim}, {"file", Style::kDim}}};
  std::size_t longest = std::max(table_columns.Items().size(), layout["columns"].Items().size());
  for (const Json& reader : layout["engines"].Items()) {
    if (reader["columns"].Items().empty()) continue;
    grid[0].emplace_back(Words(reader["engines"]), Style::kDim);
    longest = std::max(longest, reader["columns"].Items().size());
  }
  for (std::size_t i = 0; i < longest; ++i) {
    Spans& row = grid.emplace_back(Spans{ColumnText(table_columns, i), ColumnText(layout["columns"], i)});
    for (const Json& reader : layout["engines"].Items()) {
      const Json::Array& columns = reader["columns"].Items();
      if (i < columns.size()) row.push_back(Marked(columns[i]["summary"].AsString(), !columns[i]["effect"].IsNull()));
      if (i >= columns.size() && !columns.empty()) row.emplace_back();
    }
  }
  page.Grid(grid);
}

void WriteSampleRows(Page& page, const Json& layout) {
  std::vector<Spans> grid;
  const auto add = [&](const std::string& who, const Json& rows, const Json& differs) {
    for (std::size_t r = 0; r < rows.Items().size(); ++r) {
      Spans& line = grid.emplace_back(Spans{{r == 0 ? who : "", Style::kDim}});
      const Json::Array& cells = rows.Items()[r].Items();
      for (std::size_t c = 0; c < cells.size(); ++c) {
        line.push_back(
            Marked(CellText(cells[c]), r < differs.Items().size() && differs.Items()[r].Items()[c].AsBool()));
      }
    }
  };
  Strings headings;
  const auto add_headings = [&](const Json& columns) {
    Strings names;
    for (const Json& column : columns.Items()) names.push_back(column["name"].AsString());
    if (std::exchange(headings, names) == names) return;
    Spans& line = grid.emplace_back(1);
    for (const std::string& name : names) line.emplace_back(CellText(name), Style::kBold);
  };
  if (!layout["rows"].Items().empty()) add_headings(layout["columns"]);
  add("the file", layout["rows"], {});
  for (const Json& reader : layout["engines"].Items()) {
    Json::Array rows = reader["rows"].Items();
    Json::Array differs = reader["differs"].Items();
    if (const Json& extra = reader["extra_row"]; extra.IsArray()) {
      rows.insert(rows.begin(), extra);
      differs.emplace(differs.begin(), Json::Array(extra.Items().size(), true));
    }
    if (!rows.empty()) add_headings(reader["columns"]);
    add(Words(reader["engines"]), rows, differs);
    for (const char* outcome : {"error", "unknown", "skipped"}) {
      if (reader[outcome].IsNull()) continue;
      grid.push_back({{Words(reader["engines"]), Style::kDim},
                      Marked(fmt::format("{}: {}", outcome, Words(reader[outcome])), true)});
    }
  }
  page.Line();
  page.Grid(grid);
}

}  // namespace

void WriteInspection(Page& page, const Json& inspection) {
  page.Grid(Pairs(inspection), 0);
  for (const Json& problem : inspection["problems"].Items())
    page.Line({{"problem", Style::kRed}, ": " + problem.AsString()});
  std::vector<Spans> columns;
  Strings names;
  for (const Json& column : inspection["columns"].Items()) {
    names.push_back(column["name"].AsString());
    columns.push_back({names.back(), column["type"].AsString(), {column["stored_as"].AsString(), Style::kDim}});
  }
  WriteSection(page, "Columns", columns);
  std::vector<Spans> metadata;
  for (const auto& [key, value] : inspection["metadata"].Members())
    metadata.push_back({{key, Style::kDim}, CellText(value)});
  WriteSection(page, "Metadata", metadata);
  WriteSection(page, "Statistics", GridOf(inspection["statistics"]));
  for (int index = 0; const Json& group : inspection["row_groups"].Items()) {
    WriteSection(page, fmt::format("Row group {}: {} rows", ++index, Words(group["rows"])), GridOf(group["columns"]));
  }
  for (int index = 0; const Json& stripe : inspection["stripes"].Items()) {
    WriteSection(
        page,
        fmt::format("Stripe {}: {} rows, writer zone {}", ++index, Words(stripe["rows"]), Words(stripe["writer_zone"])),
        GridOf(stripe["streams"]));
  }
  if (inspection["sample"].IsNull()) return;
  page.Line();
  page.Line({{"Rows", Style::kBold}});
  WriteRows(page, names, inspection["sample"], 2);
}

void WriteAnswer(Page& page, const Json& answer, std::string_view engine) {
  if (answer["error"].IsString())
    return page.Line({{fmt::format("{} fails", engine), Style::kRed}, ": " + answer["error"].AsString()});
  if (answer["unknown"].IsString()) {
    return page.Line({{fmt::format("unknown for {}", engine), Style::kYellow}, ": " + answer["unknown"].AsString()});
  }
  WriteRows(page, answer["columns"].AsStrings(), answer["rows"], 0);
  page.Line({{fmt::format("{} in {}{}", Count(answer["rows"].Items().size(), "row"), engine,
                          answer["truncated"].AsBool() ? "; --limit 0 reads them all" : ""),
              Style::kDim}});
}

void WriteExplanation(Page& page, const Json& explanation) {
  page.Grid(Pairs(explanation), 0);
  const Json& lists = explanation["column_lists"];
  WriteColumnLists(page, lists);
  for (int index = 0; const Json& layout : explanation["layouts"].Items()) {
    page.Line();
    page.Line({{fmt::format("Layout {}", ++index), Style::kBold}, ": " + layout["summary"].AsString()});
    page.Line({{"  " + layout["example"].AsString(), Style::kDim}});
    WriteBindings(page, lists.Items()[0]["columns"], layout);
    WriteSampleRows(page, layout);
  }
  page.Line();
}

}  // namespace hivemend
