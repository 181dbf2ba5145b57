#pragma once

#include "sql/result_shape.h"
#include "sql/statement.h"

namespace hivemend {

/// How an INSERT's values, which go by position, meet the columns that they fill.
struct InsertFit {
  struct Misplaced {
    std::string selected;
    std::string fills;
    TextRange at;
  };

  Strings filled;           ///< The columns, in order, with the dynamic partition keys last. Empty when not known.
  std::string wrong_count;  ///< Why the engine refuses it.
  std::vector<Misplaced> misplaced;
};

/// `table` is null when it is not known.
InsertFit FitOf(const InsertTarget& target, const Table* table, const ResultShape& shape);

}  // namespace hivemend
