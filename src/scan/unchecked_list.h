#pragma once

#include <vector>

#include "base/wording.h"
#include "model/finding.h"

namespace hivemend {

/// Gathers what could not be checked in one table: a line for each reason, however many places share it.
class UncheckedList {
 public:
  void Add(std::string_view path, std::string_view reason) {
    for (Line& line : lines_) {
      if (line.reason != reason && (lines_.size() < kMaxLines || &line != &lines_.back())) continue;
      ++line.more;
      return;
    }
    lines_.push_back({std::string(path), std::string(reason)});
  }

  void MoveInto(std::vector<NotChecked>& list, const std::string& table) {
    for (Line& line : std::exchange(lines_, {})) {
      if (line.more > 0) line.reason += fmt::format(" (and {})", Count(line.more, "more place"));
      list.push_back({table, std::move(line.path), std::move(line.reason)});
    }
  }

 private:
  static constexpr std::size_t kMaxLines = 50;

  struct Line {
    std::string path;
    std::string reason;
    std::uint64_t more = 0;
  };

  std::vector<Line> lines_;
};

}  // namespace hivemend
