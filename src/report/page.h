#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"

namespace hivemend {

enum class Style : std::uint8_t { kPlain, kBold, kDim, kRed, kYellow, kGreen, kCyan };

struct Span {
  Span(std::string content = "", Style look = Style::kPlain) : text(std::move(content)), style(look) {}
  Span(const char* content, Style look = Style::kPlain) : text(content), style(look) {}

  std::string text;
  Style style;
};

using Spans = std::vector<Span>;

/// Builds text for a terminal. All text passes through here, so no name or value can carry a control sequence.
class Page {
 public:
  explicit Page(bool colour) : colour_(colour) {}

  void Line(const Spans& spans = {});
  /// Rows whose cells line up, wide characters included. A row's last cell may run on.
  void Grid(const std::vector<Spans>& rows, std::size_t indent = 2);
  const std::string& text() const { return text_; }

 private:
  bool colour_;
  std::string text_;
};

/// A JSON value as plain words: a string without quotes, a list with commas, "-" for null.
std::string Words(const Json& value);
/// A cell of data: NULL, its text, or JSON if it is nested. Long ones are cut.
std::string CellText(const Json& cell);
/// A list of objects as a grid, under their keys.
std::vector<Spans> GridOf(const Json& objects);

}  // namespace hivemend
