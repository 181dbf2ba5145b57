#pragma once

#include <optional>

#include "base/result.h"
#include "model/table.h"

namespace hivemend {

/// The second column list that Spark keeps in a table's parameters.
struct SparkSchema {
  Fields columns;
  Fields partition_keys;
};

/// Nothing when the table has no such list; a failure when it has a damaged one.
Result<std::optional<SparkSchema>> ReadSparkSchema(const Parameters& parameters);

}  // namespace hivemend
