#include "schema/avro_schema.h"
#include "whatif/ddl/execution.h"

namespace hivemend {
namespace {

struct StoredAs {
  std::string_view name;
  std::string_view input_format;
  std::string_view serde;
};

constexpr std::string_view kText = "org.apache.hadoop.mapred.TextInputFormat";
constexpr std::string_view kDelimited = "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe";
constexpr auto kFormats = std::to_array<StoredAs>({
    {"textfile", kText, kDelimited},
    {"sequencefile", "org.apache.hadoop.mapred.SequenceFileInputFormat", kDelimited},
    {"rcfile", "org.apache.hadoop.hive.ql.io.RCFileInputFormat",
     "org.apache.hadoop.hive.serde2.columnar.LazyBinaryColumnarSerDe"},
    {"orc", "org.apache.hadoop.hive.ql.io.orc.OrcInputFormat", "org.apache.hadoop.hive.ql.io.orc.OrcSerde"},
    {"parquet", "org.apache.hadoop.hive.ql.io.parquet.MapredParquetInputFormat",
     "org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe"},
    {"avro", "org.apache.hadoop.hive.ql.io.avro.AvroContainerInputFormat",
     "org.apache.hadoop.hive.serde2.avro.AvroSerDe"},
    {"jsonfile", kText, "org.apache.hadoop.hive.serde2.JsonSerDe"},
});

}  // namespace

Status ApplyFormat(const ScriptRunner& runner, const FormatClause& format, StorageDescriptor& storage) {
  if (!format.stored_as.empty()) {
    const auto* const known = std::ranges::find_if(kFormats, [&](const StoredAs& each) {
      return format.stored_as == each.name || format.stored_as == std::string(each.name) + "file";
    });
    if (known == kFormats.end()) return Unsupported("the file format {} is not modelled", format.stored_as);
    storage.input_format = known->input_format;
    storage.serde = known->serde;
  }
  if (format.stored_as == "rcfile" && !runner.IsSpark()) {
    const bool is_textual = runner.Setting("hive.default.rcfile.serde", "").ends_with(".columnarserde");
    if (is_textual) storage.serde = "org.apache.hadoop.hive.serde2.columnar.ColumnarSerDe";
  }
  if (!format.input_format.empty()) storage.input_format = format.input_format;
  if (!format.serde.empty()) storage.serde = format.serde;
  for (const auto& [key, value] : format.serde_parameters) {
    const bool misspelt = format.delimited && key == "collection.delim" && runner.ddl().misspells_collection_key;
    storage.serde_parameters[misspelt ? "colelction.delim" : key] = value;
  }
  return {};
}

std::shared_ptr<const ColumnList> ReportedColumns(const StorageDescriptor& storage) {
  if (!storage.serde.ends_with("AvroSerDe")) return storage.columns;
  std::vector<ColumnRecord> records = storage.columns->records;
  for (ColumnRecord& column : records) {
    if (column.type == "tinyint" || column.type == "smallint") column.type = "int";
  }
  return ColumnList::From(std::move(records));
}

void DeriveColumns(const Table& table, StorageDescriptor& storage) {
  if (!storage.serde.ends_with("AvroSerDe")) return;
  const std::string_view literal =
      Lookup(table.parameters.contains("avro.schema.literal") ? table.parameters : storage.serde_parameters,
             "avro.schema.literal");
  const Result<AvroSchema> schema = ParseAvroSchema(literal);
  if (!schema) return;
  storage.columns = ColumnList::From(RecordsOf(schema->type.children));
}

}  // namespace hivemend
