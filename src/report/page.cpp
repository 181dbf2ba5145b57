#include "report/page.h"

#include <array>

#include "base/unicode.h"

namespace hivemend {
namespace {

constexpr std::size_t kLongestCell = 60;

std::size_t WidthOf(const Span& span) { return DisplayWidth(Printable(span.text)); }

}  // namespace

void Page::Line(const Spans& spans) {
  constexpr std::array kCodes{"", "1", "2", "1;31", "1;33", "1;32", "36"};
  for (const Span& span : spans) {
    const bool styled = colour_ && span.style != Style::kPlain && !span.text.empty();
    text_ += styled ? fmt::format("\x1b[{}m{}\x1b[0m", kCodes.at(std::to_underlying(span.style)), Printable(span.text))
                    : Printable(span.text);
  }
  text_.erase(text_.find_last_not_of(' ') + 1) += '\n';
}

void Page::Grid(const std::vector<Spans>& rows, std::size_t indent) {
  std::vector<std::size_t> widths;
  for (const Spans& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i + 1 < row.size(); ++i) widths[i] = std::max(widths[i], WidthOf(row[i]));
  }
  for (const Spans& row : rows) {
    Spans line{std::string(indent, ' ')};
    for (std::size_t i = 0; i < row.size(); ++i) {
      line.push_back(row[i]);
      if (i + 1 < row.size()) line.emplace_back(std::string(widths[i] + 2 - WidthOf(row[i]), ' '));
    }
    Line(line);
  }
}

std::string Words(const Json& value) {
  if (value.IsString()) return value.AsString();
  if (!value.IsArray()) return value.IsNull() ? "-" : value.Dump();
  Strings items;
  for (const Json& item : value.Items()) items.push_back(Words(item));
  return Join(items, ", ");
}

std::string CellText(const Json& cell) {
  const std::string text = cell.IsNull() ? "NULL" : cell.IsString() ? cell.AsString() : cell.Dump();
  const std::string_view shown = FirstCharacters(text, kLongestCell);
  return shown.size() == text.size() ? text : std::string(shown) + "...";
}

std::vector<Spans> GridOf(const Json& objects) {
  std::vector<Spans> rows(objects.Items().empty() ? 0 : 1);
  for (const Json& object : objects.Items()) {
    Spans row;
    for (const auto& [key, value] : object.Members()) {
      if (rows.size() == 1) rows[0].emplace_back(ReplaceAll(key, "_", " "), Style::kDim);
      row.emplace_back(CellText(Words(value)));
    }
    rows.push_back(std::move(row));
  }
  return rows;
}

}  // namespace hivemend
