#pragma once

#include <string>
#include <vector>

#include "types/value.h"

namespace hivemend {

/// What `SELECT *` gives in one engine: rows, or a failure, or that the model does not know.
struct Answer {
  Fields columns;
  std::vector<Values> rows;
  bool truncated = false;  ///< A limit stopped the reading, and a later row might have failed the query.
  std::string error;
  std::string unknown;
};

}  // namespace hivemend
