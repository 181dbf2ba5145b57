#include <algorithm>

#include "formats/parquet/assembler.h"
#include "formats/parquet/parquet.h"
#include "formats/parquet/verify.h"
#include "schema/spark_schema.h"
#include "storage/memory_file.h"

namespace hivemend {
namespace {

using namespace parquet_field;  // NOLINT(google-build-using-namespace)

/// Spark's copy of the schema follows the columns. Other copies go, since a reader would trust them.
std::vector<Record> MappedPairs(std::vector<Record> pairs, const ColumnMapping& mapping) {
  std::vector<Record> kept;
  for (Record& pair : pairs) {
    const std::string key = pair[kFirst].Text();
    if (Contains({"ARROW:schema", "pandas", "parquet.avro.schema", "avro.schema", "thrift.descriptor", "pig.schema",
                  "parquet.proto.descriptor", "iceberg.schema"},
                 key))
      continue;
    if (key == "org.apache.spark.sql.parquet.row.metadata") {
      const std::optional<std::string> mapped = MappedSparkSchema(pair[kPairValue].Text(), mapping);
      if (!mapped) continue;
      pair.Set(kPairValue, Record::OfText(*mapped));
    }
    kept.push_back(std::move(pair));
  }
  return kept;
}

/// Without all that would have a reader take its days for Julian ones.
std::vector<Record> MarkedGregorian(std::vector<Record> pairs) {
  constexpr const char* kHivesMark = "writer.date.proleptic";
  std::erase_if(pairs, [&](const Record& pair) {
    return Contains({"org.apache.spark.legacyDateTime", "org.apache.spark.version", kHivesMark}, pair[kFirst].Text());
  });
  pairs.emplace_back().Set(kFirst, Record::OfText(kHivesMark)).Set(kPairValue, Record::OfText("true"));
  return pairs;
}

class ParquetRewriter {
 public:
  ParquetRewriter(const InputFile& source, parquet::ParquetFileReader& reader, const CachedSchema& schema,
                  NewFile& output)
      : source_(source), reader_(reader), old_schema_(schema), assembler_(output) {}

  Status Write(const RewriteRecipe& recipe) {
    const ColumnMapping& mapping = recipe.mapping;
    HM_ASSIGN(Record footer, FooterToCopy(source_, reader_));
    HM_ASSIGN(schema_, MapParquetSchema(*reader_.metadata()->schema(), footer[kSchema].Items(), recipe));

    for (int index = 0; Record& group : footer.TakeItems(kRowGroups)) {
      const std::shared_ptr<parquet::RowGroupReader> rows = reader_.RowGroup(index++);
      if (group[kRows].Integer() > 0) HM_TRY(AddGroup(std::move(group), *rows));
    }
    for (Record& element : recipe.is_for_iceberg ? std::span(schema_.elements) : std::span<Record>())
      element.Unset(kFieldId);
    footer.Set(kSchema, Record::OfStructs(std::move(schema_.elements)));
    if (footer[kPairs].IsSet()) footer.Set(kPairs, Record::OfStructs(MappedPairs(footer.TakeItems(kPairs), mapping)));
    if (std::ranges::any_of(schema_.leaves, [](const NewLeaf& leaf) { return leaf.conversion.rebases_days; }))
      footer.Set(kPairs, Record::OfStructs(MarkedGregorian(footer.TakeItems(kPairs))));
    if (footer[kColumnOrders].IsSet()) footer.Set(kColumnOrders, MappedOrders(footer[kColumnOrders].Items()));
    return assembler_.Finish(std::move(footer));
  }

  const ChunkHashes& copied() const { return copied_; }

 private:
  Record MappedOrders(const std::vector<Record>& old) const {
    const Record by_type = Record().Set(kFirst, Record::OfNoFields());
    std::vector<Record> orders;
    for (const NewLeaf& leaf : schema_.leaves) {
      const auto from = static_cast<std::size_t>(leaf.old.value_or(0));
      orders.push_back(leaf.alone || from >= old.size() ? by_type : old[from]);
    }
    return Record::OfStructs(std::move(orders));
  }

  /// The rows stay sorted by as many of the first columns as are copied.
  std::vector<Record> MappedSorting(std::vector<Record> sorted_by) const {
    std::vector<Record> kept;
    for (Record& column : sorted_by) {
      const auto leaf = std::ranges::find_if(
          schema_.leaves, [&](const NewLeaf& each) { return !each.alone && each.old == column[kFirst].Integer(); });
      if (leaf == schema_.leaves.end()) break;
      kept.push_back(std::move(column.Set(kFirst, Record::OfInt32(leaf - schema_.leaves.begin()))));
    }
    return kept;
  }

  Status AddGroup(Record record, parquet::RowGroupReader& rows) {
    const std::vector<Record> old = record.TakeItems(kChunks);
    if (old.size() != old_schema_.parts.size()) return Invalid("a row group has other columns than its schema");
    HM_TRY(assembler_.BeginGroup());
    for (const NewLeaf& leaf : schema_.leaves) {
      if (leaf.alone) {
        HM_ASSIGN(const std::string bytes, EncodeLeaf(leaf, rows, old_schema_));
        const MemoryFile file(bytes);
        HM_ASSIGN(const Record footer, FooterRecordOf(file));
        HM_TRY(assembler_.AddChunk(file, footer[kRowGroups].Items().at(0)[kChunks].Items().at(0), leaf.path));
      } else {
        HM_ASSIGN(const auto chunk,
                  assembler_.AddChunk(source_, old[static_cast<std::size_t>(leaf.old.value_or(0))], leaf.path));
        copied_[chunk.start] = chunk.hash;
      }
    }
    if (record[kSortedBy].IsSet()) record.Set(kSortedBy, Record::OfStructs(MappedSorting(record.TakeItems(kSortedBy))));
    return assembler_.EndGroup(std::move(record), source_);
  }

  const InputFile& source_;
  parquet::ParquetFileReader& reader_;
  const CachedSchema& old_schema_;
  ParquetAssembler assembler_;
  NewSchema schema_;
  ChunkHashes copied_;
};

}  // namespace

Result<RewrittenFile> RewriteParquet(const InputFile& source, const RewriteRecipe& recipe, NewFile& output) {
  RewrittenFile file;
  HM_TRY(WithParquetReader(source, [&](parquet::ParquetFileReader& reader, const CachedSchema& schema) -> Status {
    ChunkHashes copied;
    {
      ParquetRewriter rewriter(source, reader, schema, output);
      HM_TRY(rewriter.Write(recipe));
      copied = rewriter.copied();
    }
    HM_ASSIGN(file, VerifyParquet(source, reader, schema, recipe.mapping, copied, output));
    return {};
  }));
  return file;
}

}  // namespace hivemend
