#include "formats/parquet/footer/facts.h"

#include <algorithm>

#include "base/byte_cursor.h"
#include "base/hash.h"
#include "formats/parquet/footer/schema_walk.h"
#include "formats/parquet/parquet.h"

namespace hivemend {
namespace {

constexpr std::size_t kLengthAndMagic = 8;

std::optional<std::string_view> Metadata(const ParquetFooter& footer, std::string_view key) {
  for (const auto& [name, value] : footer.metadata) {
    if (name == key) return value;
  }
  return std::nullopt;
}

Calendar CalendarOf(const ParquetFooter& footer) {
  if (Metadata(footer, "org.apache.spark.legacyDateTime")) return Calendar::kJulian;
  if (const auto spark = Metadata(footer, "org.apache.spark.version")) {
    return *spark < "3" ? Calendar::kJulian : Calendar::kGregorian;
  }
  if (const auto proleptic = Metadata(footer, "writer.date.proleptic")) {
    return *proleptic == "true" ? Calendar::kGregorian : Calendar::kJulian;
  }
  // Other Java writers that leave no mark are older than the change of calendar. Trino signs as parquet-mr too.
  const bool old_java = footer.created_by.starts_with("parquet-mr") && !footer.created_by.contains("trino");
  return old_java ? Calendar::kJulian : Calendar::kUnmarked;
}

bool IsAncient(std::int64_t least, const Type& type) {
  if (least == INT64_MAX || type.encoding == Encoding::kInt96) return false;
  if (type.kind == Kind::kDate) return least < kFirstGregorianDay;
  return type.kind == Kind::kTimestamp &&
         std::get<Timestamp>(ParquetInteger(least, type).data).Day().days < kFirstGregorianDay;
}

}  // namespace

Value ParquetInteger(std::int64_t stored, const Type& type) {
  if (type.kind == Kind::kDate) return {Date{stored}};
  if (type.kind == Kind::kDecimal && type.encoding == Encoding::kUnsigned)
    return {Decimal{static_cast<std::uint64_t>(stored), 0}};
  if (type.kind == Kind::kDecimal) return {Decimal{stored, type.scale}};
  if (type.kind != Kind::kTimestamp) return {stored};
  const std::int64_t unit = type.encoding == Encoding::kMillis ? 1'000 : 1'000'000;
  return {Timestamp::FromUnits(stored, type.encoding == Encoding::kNanos ? kNanosPerSecond : unit)};
}

Result<FileFacts> ParquetFacts(const ParquetFooter& footer, const CachedSchema& schema) {
  if (!footer.leaves.empty() && footer.leaves.size() != schema.parts.size()) {
    return Invalid("its row groups have {} columns and its schema {}", footer.leaves.size(), schema.parts.size());
  }
  FileFacts facts{.traits = {.schema = schema.schema,
                             .container = Container::kParquet,
                             .codec = footer.codec,
                             .writer = std::string(footer.created_by.substr(0, footer.created_by.find(" (build"))),
                             .writer_zone = std::string(Metadata(footer, "writer.time.zone").value_or("")),
                             .calendar = CalendarOf(footer)},
                  .counts = {.rows = footer.rows}};
  if (const auto spark = Metadata(footer, "org.apache.spark.version"))
    facts.traits.writer = fmt::format("Spark {}", *spark);
  if (!std::ranges::all_of(footer.leaves, &ParquetFooter::Leaf::has_values)) {
    facts.all_null.assign(schema.schema->columns.size(), true);
  }
  for (std::size_t i = 0; i < footer.leaves.size(); ++i) {
    const CachedSchema::Part& part = schema.parts[i];
    if (footer.leaves[i].has_values && !facts.all_null.empty()) facts.all_null[part.column] = false;
    if (IsAncient(footer.leaves[i].least, part.type)) facts.traits.ancient_dates = true;
  }
  return facts;
}

bool IsParquetTail(std::string_view tail) {
  return tail.size() >= 12 && (tail.ends_with("PAR1") || tail.ends_with("PARE"));
}

Result<std::string_view> ParquetFooterBytes(FileTail& tail) {
  const std::string_view bytes = tail.bytes();
  if (!IsParquetTail(bytes)) return Invalid("it is cut off: the closing PAR1 is missing");
  if (bytes.ends_with("PARE")) return Unsupported("its footer is encrypted");
  return tail.Footer(ByteCursor(bytes.substr(bytes.size() - kLengthAndMagic)).LittleEndian<std::uint32_t>(),
                     kLengthAndMagic);
}

Result<FileFacts> DescribeParquet(const InputFile& file, FileTail& tail, SchemaCache& schemas) {
  HM_ASSIGN(const std::string_view bytes, ParquetFooterBytes(tail));
  const std::optional<ParquetFooter> footer = WalkParquetFooter(bytes);
  if (!footer) return Module<ParquetModule>().describe(tail, schemas);
  if (footer->data_end > file.Size() - bytes.size())
    return Invalid("part of it is missing: the footer points past the data");
  const auto parse = [&] -> Result<CachedSchema> {
    const std::optional<ParquetNode> root = WalkParquetSchema(footer->through_schema);
    return root ? ParquetSchemaOf(*root) : Module<ParquetModule>().parse_schema(footer->through_schema);
  };
  HM_ASSIGN(const CachedSchema* const schema, schemas.Get(Hash(footer->through_schema), parse));
  return ParquetFacts(*footer, *schema);
}

}  // namespace hivemend
