#pragma once

#include <optional>

#include "base/result.h"
#include "model/table.h"
#include "schema/column_mapping.h"

namespace hivemend {

/// The parameter that holds the list, and the stem of those that hold its parts.
inline constexpr std::string_view kSparkSchemaKey = "spark.sql.sources.schema";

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

/// Whether a table parameter is part of the list itself, and not of the keys or buckets that go with it.
bool HoldsSparkSchema(std::string_view key);
/// The parameters that give Spark the table's real columns, in the form that the table has them in. What Spark knew of
/// a column that stays, such as its letter case, is kept. Fails on a type that Spark lacks.
Result<Parameters> SparkSchemaParameters(const Table& table);

/// The list that Spark keeps in a Parquet footer, for the file that a mapping makes. Nothing if it cannot follow.
std::optional<std::string> MappedSparkSchema(std::string_view json, const ColumnMapping& mapping);

/// Spark has only string for char and varchar before 3.1, and one timestamp.
Fields AsSparkKeepsThem(Fields fields);

}  // namespace hivemend
