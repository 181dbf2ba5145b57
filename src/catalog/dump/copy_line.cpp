#include "catalog/dump/copy_line.h"

#include <algorithm>

namespace hivemend {
namespace {

char Unescaped(char c) {
  constexpr std::string_view kLetters = "bfnrtv";
  return kLetters.contains(c) ? "\b\f\n\r\t\v"[kLetters.find(c)] : c;
}

}  // namespace

void SplitCopyLine(std::string& line, std::vector<Cell>& cells) {
  cells.clear();
  for (std::size_t start = 0; start <= line.size();) {
    const std::size_t end = std::min(line.find('\t', start), line.size());
    const std::string_view raw = std::string_view(line).substr(start, end - start);
    const Cell::Kind kind = raw == "\\N" ? Cell::Kind::kNull : Cell::Kind::kText;
    std::size_t size = 0;
    for (std::size_t i = 0; i < raw.size(); ++i) {
      line[start + size++] = raw[i] == '\\' && i + 1 < raw.size() ? Unescaped(raw[++i]) : raw[i];
    }
    cells.push_back({kind, raw.substr(0, size)});
    start = end + 1;
  }
}

}  // namespace hivemend
