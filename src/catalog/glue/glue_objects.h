#pragma once

#include "catalog/glue/glue_api.h"
#include "model/state.h"

namespace hivemend {

// Between Glue's tables and partitions, as JSON, and states.

/// The start of a request about a table: most calls name it by "TableName", and a few by "Name".
Json AboutGlueTable(const std::string& full_name, std::string_view member = "TableName");

/// Glue's times are seconds, with a fraction.
std::int64_t GlueTime(const Json& time);

Parameters GlueParameters(const Json& parameters);

/// An empty type counts as external, as it does to the engines that can read it.
std::string GlueTableType(const Json& table);

Strings GlueNamesIn(const Json& columns);
Strings GlueValuesOf(const std::string& partition_name);

State StateOfGlueTable(const Json& table);
State StateOfGluePartition(const Json& partition);

/// The locations of skewed values, as fields of a state.
State GlueSkewedPlaces(const Json& object);

/// An update replaces the whole, so these keep every member that it takes, and no other.
Json AsTableInput(const Json& table);
Json AsPartitionInput(const Json& partition);
Json AsDatabaseInput(const Json& database);

/// A table or partition with the fields changed that differ in `change`, and all else as it is.
Json WithGlueChange(Json object, const Transition& change);

/// Null removes the member.
Json WithMember(const Json& object, std::string_view key, const Json& value);

Json NewGluePartition(const Json& table, const Transition& change);
Json NewGlueTable(const Json& like, const std::string& name, const State& state);

}  // namespace hivemend
