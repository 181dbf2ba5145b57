#pragma once

#include "model/answer.h"

namespace hivemend {

/// How the rows that a query gave differ from those that it gives now. Columns are matched by name, rows by position.
struct AnswerChange {
  static AnswerChange Between(const Answer& before, const Answer& after);

  struct Column {
    std::string name;
    std::uint64_t cells = 0;  ///< That differ.
    Json before;              ///< These two are the first such cell.
    Json after;
  };

  std::string before;  ///< These two are words: a count of rows, or why there is none.
  std::string after;
  Strings order_before;
  Strings order_after;
  bool is_compared = false;  ///< Both have rows, and as many.
  std::vector<Column> changed;
};

}  // namespace hivemend
