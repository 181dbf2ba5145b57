#include "engines/table_reading.h"

#include <algorithm>
#include <span>

#include "model/projection.h"
#include "model/reader_properties.h"
#include "model/table_kind.h"
#include "schema/avro_schema.h"
#include "schema/spark_schema.h"
#include "types/datetime.h"
#include "types/type_parser.h"

namespace hivemend {
namespace {

void ReadAsDataSource(const Table& table, TableReading& reading) {
  reading.only_format = ProviderFormat(table);
  if (!table.spark_path.empty()) reading.locations = {table.spark_path};
  Result<std::optional<SparkSchema>> schema = ReadSparkSchema(table.parameters);
  if (!schema) {
    reading.refusal = {Cause::kSparkSchema,
                       "Spark's schema in the table's properties is damaged: " + schema.error().message};
  } else if (const std::optional<SparkSchema>& own = *schema) {
    reading.columns = own->columns;
    reading.keys = own->partition_keys;
  } else {
    reading.unknown = "Spark infers this table's columns from its files";
  }
  reading.discovers_partitions =
      !reading.keys.empty() && Lookup(table.parameters, "spark.sql.partitionProvider") != "catalog";
}

void KeepOwnTextTypes(const EngineProfile& engine, const Table& table, TableReading& reading) {
  if (!engine.overlooks_text_sizes) return;
  const std::optional<SparkSchema> own =
      (engine.has_spark2_schema ? ReadSpark2Schema(table.parameters) : ReadSparkSchema(table.parameters))
          .value_or(std::nullopt);
  if (own && SameFields(AsSparkKeepsThem(own->columns), AsSparkKeepsThem(reading.columns)))
    reading.columns = own->columns;
}

void ReadAsHiveTableInSpark(const EngineProfile& engine, const Table& table, TableReading& reading) {
  const FileFormat format = DeclaredFormat(table, *table.storage);
  const Result<std::optional<SparkSchema>> schema = ReadSparkSchema(table.parameters);
  if (!schema) reading.unknown = "Spark's schema in the table's properties is damaged";
  // Spark takes the letter case from its own schema while that agrees with the metastore's.
  const std::optional<SparkSchema> own = schema.value_or(std::nullopt);
  if (own &&
      (SameFields(own->columns, reading.columns) || IsTrue(table.storage->serde_parameters, "respectSparkSchema"))) {
    reading.columns = own->columns;
  }
  const bool converts =
      format.serde == Serde::kParquet ? engine.converts_parquet : format.serde == Serde::kOrc && engine.converts_orc;
  KeepOwnTextTypes(engine, table, reading);
  if (!converts) return;
  reading.only_format = format;
  reading.opens_first_file = engine.infers_from_first_file && !own && format.serde == Serde::kParquet;
  if (engine.reads_stray_path && !table.spark_path.empty()) reading.locations.push_back(table.spark_path);
}

/// OpenX's `mapping.COLUMN` names the key that feeds a column.
void MapJsonKeys(const Table& table, Fields& columns) {
  for (Field& column : columns) {
    if (const std::string_view key = TableProperty(table, "mapping." + column.name); !key.empty())
      column.aliases = {std::string(key)};
    MapJsonKeys(table, column.type.children);
  }
}

bool HasKeyAsColumn(const Table& table) {
  return std::ranges::any_of(table.keys(),
                             [&](const Field& key) { return FindField(table.columns(), key.name).has_value(); });
}

std::optional<Refusal> RefusalOfDefinition(const EngineProfile& engine, const Table& table, const FileFormat& format) {
  constexpr const char* kCopy = "Copy the rows into a Parquet or ORC table.";
  if (std::ranges::any_of(engine.lacking_serdes,
                          [&](const std::string& name) { return table.storage->serde.ends_with(name); }))
    return Refusal{Cause::kUnsupported, "it does not support this serde", kCopy};
  if (engine.family == Family::kImpala && format.serde == Serde::kDelimited &&
      std::ranges::any_of(table.columns(), [](const Field& each) { return each.type.IsNested(); }))
    return Refusal{Cause::kUnsupported, "it does not read text tables that have an array, map or struct", kCopy};
  if (engine.needs_input_format && table.storage->input_format.empty())
    return Refusal{Cause::kUnsupported, "the table has no input format (HIVE_UNKNOWN_ERROR)",
                   "Give the table the InputFormat of its files."};
  if (HasKeyAsColumn(table) && (engine.family == Family::kSpark || engine.family == Family::kTrino))
    return Refusal{Cause::kDuplicateKey, "refuses a table that has two columns of one name"};
  return std::nullopt;
}

/// OpenCSVSerde gives strings whatever is declared, and the metastore tells engines so for the table.
void ReadCsvColumns(const EngineProfile& engine, const Table& table, TableReading& reading) {
  if (engine.types_csv) return;
  for (Field& column : reading.columns) {
    if (column.type.kind != Kind::kString && engine.family == Family::kTrino && table.IsPartitioned()) {
      reading.unknown = "partitions of a CSV table that declare other types than string are not modelled";
    }
    column.type = Type::Of(Kind::kString);
  }
}

void ReadProjection(const EngineProfile& engine, const Table& table, TableReading& reading) {
  const bool is_trinos = engine.projected_partitions == PartitionSource::kTrinosProjection;
  if (is_trinos && IsTrue(table.parameters, "trino.partition_projection.ignore")) return;
  reading.partitions = engine.projected_partitions;
  const Result<Projection> projection = Projection::Of(table, Now());
  if (!projection && projection.error().kind == ErrorKind::kUnsupported)
    reading.unknown = "its projection: " + projection.error().message;
  if (!projection && projection.error().kind == ErrorKind::kInvalid)
    reading.refusal = {Cause::kProjection, projection.error().message};
  for (const ProjectedKey& key : projection ? std::span(projection->keys) : std::span<const ProjectedKey>()) {
    if (key.is_injected) reading.injected_key = key.name;
    if (is_trinos && !key.trinos_objection.empty()) reading.refusal = {Cause::kProjection, key.trinos_objection};
  }
}

}  // namespace

bool HasAvroSchemaProperty(const Table& table) {
  return table.parameters.contains("avro.schema.literal") || table.parameters.contains("avro.schema.url");
}

std::optional<Fields> ColumnsProperty(const Parameters& parameters, const Fields& real) {
  if (!parameters.contains("columns") && !parameters.contains("columns.types")) return std::nullopt;
  Fields fields = real;
  if (parameters.contains("columns")) {
    const std::vector<std::string_view> names = Split(Lookup(parameters, "columns"), ',');
    fields.resize(names.size());
    for (std::size_t i = 0; i < names.size(); ++i) fields[i].name = Trim(names[i]);
  }
  if (const Result<std::vector<Type>> types = ParseTypeList(Lookup(parameters, "columns.types"))) {
    fields.resize(types->size());
    for (std::size_t i = 0; i < types->size(); ++i) fields[i].type = (*types)[i];
  }
  return fields;
}

TableReading ReadTableAs(const EngineProfile& engine, const Table& table, std::string_view avro_schema) {
  TableReading reading{.columns = table.columns(), .keys = table.keys(), .locations = {table.location}};
  const TableKind kind = KindOf(table);
  if (!HasPlainFiles(kind)) {
    reading.unknown = fmt::format("the rows of {} tables are not simply their files", NameOf(kind));
    return reading;
  }
  if (engine.family == Family::kSpark && !SparkProvider(table).empty()) {
    ReadAsDataSource(table, reading);
    return reading;
  }
  for (const std::string& problem : {table.problem, table.storage->columns->problem, table.partition_keys->problem}) {
    if (!problem.empty()) reading.unknown = problem;
  }
  const FileFormat format = DeclaredFormat(table, *table.storage);
  if (engine.family == Family::kSpark) ReadAsHiveTableInSpark(engine, table, reading);
  if (engine.derived_types_fail && table.storage->columns->has_derived_types) {
    reading.refusal = {
        Cause::kUnsupported, "it cannot parse the types that Hive 2 left in the column list",
        "Declare those columns again with ALTER TABLE CHANGE COLUMN, in a type that all your engines know."};
  }
  if (format.serde == Serde::kOpenCsv) ReadCsvColumns(engine, table, reading);
  if (format.serde == Serde::kAvro && !avro_schema.empty()) {
    const Result<AvroSchema> schema = ParseAvroSchema(avro_schema);
    if (!schema) reading.refusal = {Cause::kAvroSchema, schema.error().message};
    if (schema && !engine.obeys_avro_schema && !SameFields(schema->type.children, reading.columns)) {
      reading.unknown = "it mixes the metastore's columns with the Avro schema, and the two differ";
    }
    if (schema) reading.columns = schema->type.children;
  }
  if (format.serde == Serde::kOpenxJson) MapJsonKeys(table, reading.columns);
  if (std::optional<Refusal> refusal = RefusalOfDefinition(engine, table, format)) reading.refusal = std::move(refusal);
  if (engine.projected_partitions != PartitionSource::kMetastore && IsProjected(table))
    ReadProjection(engine, table, reading);
  if (!reading.refusal && HasKeyAsColumn(table))
    reading.unknown = "a partition key is also a column, and it shows only one of the two";
  if (engine.obeys_columns_property && !reading.only_format) {
    const std::optional<Fields> rival = ColumnsProperty(table.parameters, reading.columns);
    if (rival && !SameFields(*rival, reading.columns)) reading.decoding_columns = rival;
    if (reading.decoding_columns && engine.family == Family::kHive) reading.columns = *reading.decoding_columns;
  }
  return reading;
}

}  // namespace hivemend
