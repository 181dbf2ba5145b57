#include "model/spark_schema.h"
#include "sql/ddl_text.h"
#include "whatif/ddl/execution.h"

namespace hivemend {
namespace {

constexpr std::string_view kSchemaKey = "spark.sql.sources.schema";

}  // namespace

Fields ColumnsInSpark(const Table& table) {
  const std::optional<SparkSchema> own = ReadSparkSchema(table.parameters).value_or(std::nullopt);
  return own && !SparkProvider(table).empty() ? own->columns : table.columns();
}

// Only hivemend reads this copy back, so its types keep Hive's spelling.
void WriteSparkSchema(const Runner& runner, const Fields& columns, Table& table) {
  Json::Array fields;
  for (const Fields* list : {&columns, &table.keys()}) {
    for (const Field& field : *list)
      fields.emplace_back(Json::Object{{"name", field.name}, {"type", HiveType(field.type)}});
  }
  const std::string key(kSchemaKey);
  Parameters& parameters = table.parameters;
  std::erase_if(parameters, [&](const auto& each) { return each.first.starts_with(key); });
  const bool in_parts = !runner.IsAtLeast("spark-3");
  parameters[in_parts ? key + ".part.0" : key] =
      Json(Json::Object{{"type", "struct"}, {"fields", std::move(fields)}}).Dump();
  if (in_parts) parameters[key + ".numParts"] = "1";
  if (table.IsPartitioned()) parameters[key + ".numPartCols"] = std::to_string(table.keys().size());
  for (std::size_t i = 0; i < table.keys().size(); ++i)
    parameters[fmt::format("{}.partCol.{}", key, i)] = table.keys()[i].name;
}

void MakeDataSource(const Runner& runner, const std::string& provider, const Parameters& options, Table& table) {
  table.parameters["spark.sql.sources.provider"] = provider;
  if (table.IsPartitioned()) table.parameters["spark.sql.partitionProvider"] = "catalog";
  table.spark_path = table.location;
  const std::string format = SparkProvider(table);
  const bool hive_reads_it = format == "parquet" || format == "orc" || format == "avro";
  Storage storage = *table.storage;
  storage.serde_parameters.insert_range(options);
  storage.serde_parameters.erase("path");
  static_cast<void>(ApplyFormat(runner, {.stored_as = hive_reads_it ? format : "sequencefile"}, storage));
  if (!hive_reads_it) {
    storage.columns = ColumnList::From({{"col", "array<string>"}});
    if (IsTrue(table.parameters, "EXTERNAL")) table.location.clear();
  }
  table.storage = std::make_shared<Storage>(std::move(storage));
}

}  // namespace hivemend
