#include "whatif/table_state.h"

#include "model/location.h"
#include "model/shown_parameters.h"
#include "schema/spark_schema.h"
#include "whatif/ddl/execution.h"

namespace hivemend {
namespace {

Json ShownParameters(const Parameters& parameters) {
  Json::Object members;
  for (const auto& [key, value] : parameters) {
    // The model's copy of Spark's schema is not in Spark's own spelling.
    if (key.starts_with(kSparkSchemaKey)) continue;
    members.emplace_back(key, MayBeShown(state::kParameter + key, WithoutCredentials(value))
                                  ? WithoutCredentials(value)
                                  : std::string(kHiddenValue));
  }
  return members;
}

Json ToJson(const ColumnList& columns) {
  Strings list;
  for (const ColumnRecord& column : columns.records) list.push_back(column.name + " " + column.type);
  return list;
}

Json ToJson(const std::string& location, const StorageDescriptor& storage) {
  return Json::Object{{"location", Json::StringOrNull(location)},
                      {"columns", ToJson(*storage.columns)},
                      {"input_format", Json::StringOrNull(storage.input_format)},
                      {"serde", Json::StringOrNull(storage.serde)},
                      {"serde_parameters", ShownParameters(storage.serde_parameters)}};
}

}  // namespace

Json StateOf(const SimulatedTable& subject) {
  const Table& table = subject.table;
  Json::Object partitions;
  for (const Partition& partition : subject.partitions) {
    if (!IsStandIn(partition.name))
      partitions.emplace_back(partition.name, ToJson(partition.location, *partition.storage));
  }
  return ToJson(table.location, *table.storage)
      .Set("type", table.type)
      .Set("path", Json::StringOrNull(WithoutCredentials(table.spark_path)))
      .Set("partition_keys", ToJson(*table.partition_keys))
      .Set("parameters", ShownParameters(table.parameters))
      .Set("partitions", std::move(partitions));
}

}  // namespace hivemend
