#include "formats/orc/decimal_audit.h"
#include "formats/orc/library.h"
#include "formats/orc/orc.h"

namespace hivemend {
namespace {

std::string WriterOf(const OrcFooter& footer) {
  if (!footer.spark_version.empty()) return "Spark " + footer.spark_version;
  if (footer.writer_id != orc::ORC_JAVA_WRITER)
    return orc::writerIdToString(static_cast<std::uint32_t>(footer.writer_id));
  return fmt::format("{}, writer version {}",
                     footer.writer_version < orc::WriterVersion_HIVE_4243 ? "Hive 1" : "ORC Java",
                     footer.writer_version);
}

Result<FileFacts> FactsFrom(const InputFile& file, const OrcFooter& footer, const CachedSchema& schema) {
  FileFacts facts{.traits = {.schema = schema.schema,
                             .container = Container::kOrc,
                             .codec = footer.codec,
                             .writer = WriterOf(footer),
                             .calendar = footer.calendar.value_or(
                                 footer.writer_id == orc::ORC_JAVA_WRITER ? Calendar::kJulian : Calendar::kUnmarked)},
                  .counts = {.rows = footer.rows}};
  for (std::size_t id = 1; id < std::min(schema.parts.size(), footer.statistics.size()); ++id) {
    const std::size_t column = schema.parts[id].column;
    const bool top_level = id == 1 || column != schema.parts[id - 1].column;
    if (top_level && footer.statistics[id].values == 0) {
      facts.all_null.resize(schema.schema->columns.size());
      facts.all_null[column] = true;
    }
    if (footer.statistics[id].ancient) facts.traits.ancient_dates = true;
  }
  HM_TRY(AuditDecimals(file, footer, schema, facts));
  return facts;
}

}  // namespace

Result<FileFacts> DescribeOrcByLibrary(const InputFile& file, SchemaCache& schemas) {
  FileFacts facts;
  HM_TRY(WithOrcReader(file, [&](orc::Reader& reader) -> Status {
    HM_ASSIGN(OrcFooter footer, WalkSerializedOrcTail(reader.getSerializedFileTail(), file));
    CachedSchema schema = ConvertOrcSchema(reader.getType());
    schema.schema = schemas.Intern(*schema.schema);
    footer.rows = reader.getNumberOfRows();
    for (std::uint32_t id = 0; id < std::min(footer.statistics.size(), schema.parts.size()); ++id) {
      if (footer.statistics[id].values)
        footer.statistics[id].values = reader.getColumnStatistics(id)->getNumberOfValues();
    }
    HM_ASSIGN(facts, FactsFrom(file, footer, schema));
    return {};
  }));
  return facts;
}

Result<FileFacts> DescribeOrc(const InputFile& file, FileTail& tail, SchemaCache& schemas) {
  HM_ASSIGN(const OrcFooter footer, WalkOrcFooter(file, tail));
  const auto parse = [&] -> Result<CachedSchema> {
    CachedSchema schema;
    HM_TRY(WithOrcReader(file, [&](orc::Reader& reader) {
      schema = ConvertOrcSchema(reader.getType());
      return Status();
    }));
    return schema;
  };
  HM_ASSIGN(const CachedSchema* const schema, schemas.Get(footer.types_hash, parse));
  return FactsFrom(file, footer, *schema);
}

}  // namespace hivemend
