#include "formats/inspect.h"

#include <array>

#include "formats/avro/avro.h"
#include "formats/data_file.h"
#include "formats/orc/orc.h"
#include "formats/parquet/parquet.h"

namespace hivemend {
namespace {

/// With no table to say so, the delimiter is the first of the usual ones that splits the lines evenly.
Result<FileFacts> DescribeUndeclared(const InputFile& file, std::string_view name, FileFormat& format) {
  SchemaCache schemas;
  if (format.container == Container::kText || format.container == Container::kSequence) {
    const FileFormat json{format.container, Serde::kJson};
    Result<FileFacts> facts = DescribeFile(file, name, {json}, schemas);
    if (facts && facts->traits.schema && !facts->traits.schema->columns.empty()) {
      format = json;
      return facts;
    }
    for (const char* delimiter : {"\x01", "\t", ",", "|", ";"}) {
      format.text.field_delimiter = delimiter;
      facts = DescribeFile(file, name, {format}, schemas);
      if (facts && facts->traits.schema && facts->traits.schema->columns.size() > 1) return facts;
    }
    format.text = {};
  }
  return DescribeFile(file, name, {format}, schemas);
}

Json ColumnsReport(const Fields& fields) {
  constexpr std::array kEncodings{"",       "int32",  "int64", "int96",    "fixed bytes", "bytes",
                                  "millis", "micros", "nanos", "unsigned", "text",        "binary cells"};
  Json::Array columns;
  for (const Field& field : fields) {
    columns.emplace_back(
        Json::Object{{"name", field.name},
                     {"type", ToString(field.type)},
                     {"stored_as", Json::StringOrNull(kEncodings.at(std::to_underlying(field.type.encoding)))}});
  }
  return columns;
}

Strings Problems(const FileFacts& facts) {
  Strings problems;
  for (const DecimalAudit& audit : facts.traits.decimals) {
    if (audit.verdict != DecimalAudit::Verdict::kValuesLost) continue;
    problems.push_back(
        fmt::format("the DATA stream of {} holds fewer values than are counted (orc-decimal-lost)", audit.column));
  }
  return problems;
}

}  // namespace

Result<Json> InspectFile(const InputFile& file, std::string_view name, std::size_t rows) {
  if (file.Size() == 0) return Invalid("it is empty");
  FileFormat format{.serde = Serde::kDelimited};
  HM_ASSIGN(format.container, SniffContainer(file, name));
  if (format.container == Container::kUnknown)
    return Invalid("it is not Parquet, ORC, Avro, text, SequenceFile or RCFile");
  HM_ASSIGN(FileFacts facts, DescribeUndeclared(file, name, format));
  if (facts.traits.unnamed_codec)
    return Invalid("it is compressed with {}, but its name does not say so", NameOf(facts.traits.codec));
  if (!facts.traits.schema) return Invalid("{}", facts.problem);
  const Fields& columns = facts.traits.schema->columns;

  Strings problems = Problems(facts);
  Json::Array sample;
  const bool counting = !facts.counts.rows_exact;
  if (counting) facts.counts.rows = 0;
  const auto take = [&](const Values& row) {
    if (counting) ++facts.counts.rows;
    if (sample.size() < rows) sample.push_back(RowToJson(row, columns));
    return counting || sample.size() < rows;
  };
  const Status read = counting || rows > 0 ? ReadRows(file, format, facts.traits, take) : Status();
  if (!read) problems.push_back(read.error().message);

  Json report = Json::Object{{"format_version", 1},
                             {"format", NameOf(format)},
                             {"bytes", file.Size()},
                             {"rows", counting && !read ? Json() : Json(facts.counts.rows)},
                             {"codec", NameOf(facts.traits.codec)},
                             {"writer", Json::StringOrNull(facts.traits.writer)},
                             {"columns", ColumnsReport(columns)},
                             {"problems", problems}};
  if (format.container == Container::kParquet) HM_TRY(Module<ParquetModule>().inspect(file, report));
  if (format.container == Container::kOrc) HM_TRY(Module<OrcModule>().inspect(file, report));
  if (format.container == Container::kAvro) HM_TRY(InspectAvro(file, report));
  if (NameOf(format) == "text" || NameOf(format) == "sequencefile")
    report.Set("delimiter", format.text.field_delimiter);
  if (rows > 0) report.Set("sample", std::move(sample));
  return report;
}

}  // namespace hivemend
