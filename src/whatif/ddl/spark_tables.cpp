#include "engines/profile.h"
#include "schema/spark_schema.h"
#include "sql/ddl_text.h"
#include "whatif/ddl/execution.h"

namespace hivemend {

Fields ColumnsInSpark(const ScriptRunner& runner, const Table& table) {
  const bool is_old = runner.engine->has_spark2_schema;
  std::optional<SparkSchema> own =
      (is_old ? ReadSpark2Schema(table.parameters) : ReadSparkSchema(table.parameters)).value_or(std::nullopt);
  if (!SparkProvider(table).empty() && is_old && !own) {
    own = ReadSparkSchema(table.parameters).value_or(std::nullopt);
    if (own) own->columns = AsSparkKeepsThem(own->columns);
  }
  if (own && !SparkProvider(table).empty()) return own->columns;
  const Fields reported = ReportedColumns(*table.storage)->fields;
  const bool overlooks_sizes = runner.engine->overlooks_text_sizes;
  return own && overlooks_sizes && SameFields(AsSparkKeepsThem(own->columns), AsSparkKeepsThem(reported)) ? own->columns
                                                                                                          : reported;
}

std::shared_ptr<const ColumnList> SparkPlaceholderColumns() {
  return ColumnList::From({{"col", "array<string>", "from deserializer"}});
}

bool WritesToSparkPath(const ScriptRunner& runner, const Table& table) {
  return runner.IsSpark() && !SparkProvider(table).empty() && !table.spark_path.empty();
}

bool SparkDiscoversPartitions(const Table& table) {
  return table.IsPartitioned() && !SparkProvider(table).empty() &&
         Lookup(table.parameters, "spark.sql.partitionProvider") != "catalog";
}

void SaveAsSparkDoes(Table& table) {
  if (!IsTrue(table.parameters, "EXTERNAL")) table.parameters.erase("EXTERNAL");
  if (!table.storage->serde.ends_with("AvroSerDe")) return;
  StorageDescriptor storage = *table.storage;
  storage.columns = ReportedColumns(storage);
  table.storage = std::make_shared<StorageDescriptor>(std::move(storage));
}

void SavePartition(const Execution& run, const Table& table, Partition& partition) {
  if (!run.runner.IsSpark()) return;
  StorageDescriptor storage = *partition.storage;
  storage.columns = ReportedColumns(*table.storage);
  if (!SameFields(storage.columns->fields, partition.storage->columns->fields))
    partition.storage = std::make_shared<StorageDescriptor>(std::move(storage));
}

Status CheckSparkFindsFiles(Execution& run, const Table& table) {
  const std::string serde = Lower(table.storage->serde);
  const bool opens = run.runner.IsSpark() && SparkProvider(table).empty() && !table.IsPartitioned() &&
                     (serde.contains("parquet") || serde.contains("orc"));
  if (!opens || !run.simulated.IsAbsent(table.location)) return {};
  return Invalid("the directory {} does not exist", table.location);
}

// Only hivemend reads this copy back, so its types keep Hive's spelling.
void WriteSparkSchema(const ScriptRunner& runner, const Fields& columns, Table& table) {
  Json::Array fields;
  const char* note = runner.engine->has_spark2_schema ? "HIVE_TYPE_STRING" : "__CHAR_VARCHAR_TYPE_STRING";
  for (const Fields* list : {&columns, &table.keys()}) {
    for (const Field& field : *list) {
      fields.emplace_back(Json::Object{{"name", field.name},
                                       {"type", HiveType(AsSparkKeepsThem({field})[0].type)},
                                       {"metadata", Json::Object{{note, HiveType(field.type)}}}});
    }
  }
  const std::string key(kSparkSchemaKey);
  Parameters& parameters = table.parameters;
  std::erase_if(parameters, [&](const auto& each) { return each.first.starts_with(key); });
  const bool in_parts = runner.engine->has_spark2_schema;
  parameters[in_parts ? key + ".part.0" : key] =
      Json(Json::Object{{"type", "struct"}, {"fields", std::move(fields)}}).Dump();
  if (in_parts) parameters[key + ".numParts"] = "1";
  if (table.IsPartitioned()) parameters[key + ".numPartCols"] = std::to_string(table.keys().size());
  for (std::size_t i = 0; i < table.keys().size(); ++i)
    parameters[fmt::format("{}.partCol.{}", key, i)] = table.keys()[i].name;
}

void MakeDataSource(const ScriptRunner& runner, const std::string& provider, const Parameters& options, Table& table) {
  table.parameters["spark.sql.sources.provider"] = provider;
  if (table.IsPartitioned()) table.parameters["spark.sql.partitionProvider"] = "catalog";
  table.spark_path = table.location;
  const std::string format = SparkProvider(table);
  const bool hive_reads_it = format == "parquet" || format == "orc" || format == "avro";
  StorageDescriptor storage = *table.storage;
  storage.serde_parameters.insert_range(options);
  storage.serde_parameters.erase("path");
  static_cast<void>(ApplyFormat(runner, {.stored_as = hive_reads_it ? format : "sequencefile"}, storage));
  if (!hive_reads_it) {
    storage.columns = SparkPlaceholderColumns();
    if (IsTrue(table.parameters, "EXTERNAL")) table.location.clear();
  }
  table.storage = std::make_shared<StorageDescriptor>(std::move(storage));
}

}  // namespace hivemend
