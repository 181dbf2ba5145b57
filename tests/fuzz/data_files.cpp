// A file goes the way of a check, a read and a rewrite.

#include <array>

#include "engines/evaluate.h"
#include "formats/data_file.h"
#include "formats/rewrite_file.h"
#include "storage/memory_file.h"
#include "targets.h"
#include "types/type_parser.h"

namespace hivemend {
namespace {

constexpr std::size_t kRowsTried = 8;
constexpr std::string_view kNamelessColumns =
    "struct<s:string,i:int,d:decimal(10,2),t:timestamp,a:array<double>,m:map<string,date>,"
    "r:struct<b:boolean,c:char(3),l:array<bigint>>,y:binary>";

Table TableOf(StorageDescriptor storage, const Fields& columns) {
  std::vector<ColumnRecord> records;
  records.reserve(columns.size());
  for (const Field& field : columns) records.push_back({field.name, ToString(field.type)});
  storage.columns = ColumnList::From(records);
  return {.storage = std::make_shared<StorageDescriptor>(std::move(storage))};
}

void ReadAsEach(const Table& table, const FileTraits& traits, const std::vector<Values>& rows) {
  for (const char* name : {"hive-1.2", "hive-3.1", "spark-3.5", "trino-434"}) {
    const EngineProfile& engine = *std::ranges::find(KnownEngines(), name, &EngineProfile::name);
    const TableReading reading = ReadTableAs(engine, table, "");
    if (reading.refusal || !reading.unknown.empty()) continue;
    const Binding binding = Bind({engine, table, reading, *table.storage}, traits);
    if (binding.columns.empty() || ObstacleAtOpen(binding, traits)) continue;
    ReaderMemory memory;
    for (const Values& row : rows)
      std::ignore = EvaluateRow(binding, row, &memory).transform([&](const Values& read) {
        return RowToJson(read, reading.columns).Dump();
      });
  }
}

void Reverse(const InputFile& file, const FileFormat& format, const FileTraits& traits) {
  if (!RewriteObstacle(format, traits).empty()) return;
  const Fields& columns = traits.schema->columns;
  RewriteRecipe recipe{.width = columns.size()};
  for (std::size_t i = columns.size(); i-- > 0;) recipe.mapping.push_back({columns[i].name, i});
  NewFile output(Spool::Temporary().value());
  std::ignore = RewriteFile(file, format, traits, recipe, output);
}

void TryFile(std::string_view bytes, const StorageDescriptor& storage, std::string_view name = "") {
  static const Fields nameless = ParseType(kNamelessColumns).value().children;
  const Table declared = TableOf(storage, nameless);
  const FileFormat format = DeclaredFormat(declared, *declared.storage);
  const MemoryFile file(bytes);
  SchemaCache schemas;
  const Result<FileFacts> facts = DescribeFile(file, name, {format, &nameless}, schemas);
  if (!facts || !facts->traits.schema || facts->traits.condition != Condition::kSound) return;
  // The second time, the fast paths know the schema.
  const Result<FileFacts> again = DescribeFile(file, name, {format, &nameless}, schemas);
  Require(again && again->traits == facts->traits && again->counts == facts->counts);

  const Fields& stored = facts->traits.schema->columns;
  std::vector<Values> rows;
  const Status read = ReadRows(file, format, facts->traits, [&](Values row) {
    if (format.HasSchema()) RowToJson(row, stored);
    rows.push_back(std::move(row));
    return rows.size() < kRowsTried;
  });
  ReadAsEach(declared, facts->traits, rows);
  if (format.HasSchema()) ReadAsEach(TableOf(storage, stored), facts->traits, rows);
  if (read && facts->counts.rows < 1000) Reverse(file, format, facts->traits);
}

StorageDescriptor StoredAs(const char* input_format, const char* serde, Parameters parameters = {}) {
  return {.input_format = input_format,
          .serde = std::string("org.apache.") + serde,
          .serde_parameters = std::move(parameters)};
}

}  // namespace

void FuzzParquet(std::string_view bytes) { TryFile(bytes, StoredAs("MapredParquetInputFormat", "ParquetHiveSerDe")); }

void FuzzOrc(std::string_view bytes) { TryFile(bytes, StoredAs("OrcInputFormat", "OrcSerde")); }

void FuzzText(std::string_view bytes) {
  constexpr const char* kText = "TextInputFormat";
  static const std::array storages{
      StoredAs(kText, "LazySimpleSerDe"),
      StoredAs(kText, "LazySimpleSerDe", {{"field.delim", ","}, {"escape.delim", "\\"}, {"collection.delim", "|"}}),
      StoredAs(kText, "OpenCSVSerde", {{"skip.header.line.count", "1"}, {"skip.footer.line.count", "1"}}),
      StoredAs(kText, "JsonSerDe"),
      StoredAs(kText, "MultiDelimitSerDe", {{"field.delim", "||"}, {"serialization.encoding", "GBK"}})};
  constexpr std::array kNames{"", ".gz", ".snappy", ".lz4", ".zst", ".bz2", ".deflate"};
  if (bytes.empty()) return;
  const std::size_t choice = static_cast<unsigned char>(bytes[0] - 'a');
  TryFile(bytes.substr(1), storages.at(choice % storages.size()), kNames.at(choice / storages.size() % kNames.size()));
}

void FuzzContainers(std::string_view bytes) {
  if (bytes.starts_with("Obj")) return TryFile(bytes, StoredAs("AvroContainerInputFormat", "AvroSerDe"));
  TryFile(bytes, StoredAs("SequenceFileInputFormat", "LazySimpleSerDe"));
  TryFile(bytes, StoredAs("RCFileInputFormat", "LazyBinaryColumnarSerDe"));
}

}  // namespace hivemend
