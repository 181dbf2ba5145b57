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
/// The list as Spark 2 finds it on a Hive serde table: only if it is in parts, and with its own note of char and
/// varchar.
Result<std::optional<SparkSchema>> ReadSpark2Schema(const Parameters& parameters);

/// Spark has only string for char and varchar before 3.1, and one timestamp.
Fields AsSparkKeepsThem(Fields fields);

}  // namespace hivemend
