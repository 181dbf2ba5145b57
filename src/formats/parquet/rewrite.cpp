#include <algorithm>

#include "formats/parquet/new_schema.h"
#include "formats/parquet/parquet.h"
#include "formats/parquet/verify.h"
#include "schema/spark_schema.h"
#include "storage/memory_file.h"

namespace hivemend {
namespace {

using namespace parquet_field;  // NOLINT(google-build-using-namespace)

std::uint64_t Unsigned(const Record& number) { return static_cast<std::uint64_t>(number.Integer()); }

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

class ParquetRewriter {
 public:
  ParquetRewriter(const InputFile& source, parquet::ParquetFileReader& reader, const CachedSchema& schema,
                  NewFile& output)
      : source_(source), reader_(reader), old_schema_(schema), output_(output) {}

  Status Write(const ColumnMapping& mapping) {
    HM_ASSIGN(Record footer, FooterRecordOf(source_));
    if (footer[kEncryption].IsSet()) return Unsupported("it has encrypted columns");
    if (reader_.metadata()->writer_version().VersionLt(parquet::ApplicationVersion::PARQUET_816_FIXED_VERSION()))
      return Unsupported("parquet-mr before 1.2.9 wrote it, and misstated the sizes of its chunks");
    HM_ASSIGN(schema_, MapParquetSchema(*reader_.metadata()->schema(), footer[kSchema].Items(), mapping));
    HM_TRY(output_.Append("PAR1"));
    for (int index = 0; Record& group : footer.TakeItems(kRowGroups)) {
      const std::shared_ptr<parquet::RowGroupReader> rows = reader_.RowGroup(index++);
      if (group[kRows].Integer() > 0) HM_TRY(AddGroup(std::move(group), *rows));
    }
    HM_TRY(AddIndexes());
    std::vector<Record> groups;
    groups.reserve(groups_.size());
    for (Group& group : groups_)
      groups.push_back(std::move(group.record.Set(kChunks, Record::OfStructs(std::move(group.chunks)))));
    footer.Set(kRowGroups, Record::OfStructs(std::move(groups)));
    footer.Set(kSchema, Record::OfStructs(std::move(schema_.elements)));
    if (footer[kPairs].IsSet()) footer.Set(kPairs, Record::OfStructs(MappedPairs(footer.TakeItems(kPairs), mapping)));
    if (footer[kColumnOrders].IsSet()) footer.Set(kColumnOrders, MappedOrders(footer[kColumnOrders].Items()));
    std::string end = footer.Compact();
    const auto size = static_cast<std::uint32_t>(end.size());
    return output_.Append(end.append(reinterpret_cast<const char*>(&size), sizeof size).append("PAR1"));
  }

  const ChunkHashes& copied() const { return copied_; }

 private:
  /// What follows the chunks in the file.
  struct Indexes {
    std::string of_column;
    std::string of_offsets;
  };

  struct Group {
    Record record;
    std::vector<Record> chunks;
    std::vector<Indexes> indexes;
  };

  std::int64_t Position() const { return static_cast<std::int64_t>(output_.Size()); }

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

  static Result<std::string> ShiftedPages(std::string_view bytes, std::int64_t shift, std::uint64_t file_size) {
    HM_ASSIGN(Record index, Record::TakeCompact(bytes));
    std::vector<Record> pages = index.TakeItems(kFirst);
    for (Record& page : pages) {
      if (Unsigned(page[kFirst]) > file_size) return Invalid("it points past its own end");
      page.Set(kFirst, Record::OfInt64(page[kFirst].Integer() + shift));
    }
    return index.Set(kFirst, Record::OfStructs(std::move(pages))).Compact();
  }

  Status AddChunk(const InputFile& file, Record chunk, const NewLeaf& leaf, Group& group) {
    if (!chunk[kOtherFile].Text().empty()) return Unsupported("its data is in another file");
    Record details = chunk[kDetails];
    const std::int64_t start = ChunkStart(details[kDictionaryPage].Integer(), details[kDataPage].Integer());
    const std::int64_t shift = Position() - start;
    chunk.Set(kChunkOffset, Record::OfInt64(Position()));
    HM_ASSIGN(const std::uint64_t hash,
              CopyRange(file, static_cast<std::uint64_t>(start), Unsigned(details[kChunkStoredSize]), output_));
    if (&file == &source_) copied_[start] = hash;
    if (start < details[kDataPage].Integer()) {
      details.Set(kDictionaryPage, Record::OfInt64(start + shift));
    } else {
      details.Unset(kDictionaryPage);
    }
    details.Set(kDataPage, Record::OfInt64(details[kDataPage].Integer() + shift)).Unset(kIndexPage);
    details.Set(kPath, Record::OfTexts(leaf.path));
    Indexes& indexes = group.indexes.emplace_back();
    HM_ASSIGN(indexes.of_column, file.Read(Unsigned(chunk[kColumnIndex]), Unsigned(chunk[kColumnIndexSize])));
    if (chunk[kOffsetIndexSize].Integer() > 0) {
      HM_ASSIGN(const std::string pages, file.Read(Unsigned(chunk[kOffsetIndex]), Unsigned(chunk[kOffsetIndexSize])));
      HM_ASSIGN(indexes.of_offsets, ShiftedPages(pages, shift, file.Size()));
    }
    chunk.Unset(kColumnIndex).Unset(kColumnIndexSize).Unset(kOffsetIndex).Unset(kOffsetIndexSize);
    is_all_indexed_ = is_all_indexed_ && !indexes.of_offsets.empty();
    group.chunks.push_back(std::move(chunk.Set(kDetails, std::move(details))));
    return {};
  }

  Status AddGroup(Record record, parquet::RowGroupReader& rows) {
    const std::vector<Record> old = record.TakeItems(kChunks);
    if (old.size() != old_schema_.parts.size()) return Invalid("a row group has other columns than its schema");
    Group& group = groups_.emplace_back();
    const std::int64_t start = Position();
    std::uint64_t plain_size = 0;  // Damaged sizes may wrap around.
    for (const NewLeaf& leaf : schema_.leaves) {
      if (leaf.alone) {
        HM_ASSIGN(const std::string bytes, EncodeLeaf(leaf, rows, old_schema_));
        const MemoryFile file(bytes);
        HM_ASSIGN(const Record footer, FooterRecordOf(file));
        HM_TRY(AddChunk(file, footer[kRowGroups].Items().at(0)[kChunks].Items().at(0), leaf, group));
      } else {
        HM_TRY(AddChunk(source_, old[static_cast<std::size_t>(leaf.old.value_or(0))], leaf, group));
      }
      plain_size += Unsigned(group.chunks.back()[kDetails][kChunkPlainSize]);
    }
    if (record[kSortedBy].IsSet()) record.Set(kSortedBy, Record::OfStructs(MappedSorting(record.TakeItems(kSortedBy))));
    record.Set(kPlainSize, Record::OfInt64(static_cast<std::int64_t>(plain_size)))
        .Set(kGroupOffset, Record::OfInt64(start))
        .Set(kStoredSize, Record::OfInt64(Position() - start))
        .Unset(kOrdinal);
    group.record = std::move(record);
    return {};
  }

  /// Older writers give no size, but its header does.
  Status AddBloomFilter(Record& chunk) {
    constexpr std::uint64_t kLongestHeader = 256;
    if (!chunk[kDetails][kBloomFilter].IsSet()) return {};
    Record details = chunk[kDetails];
    const std::uint64_t offset = Unsigned(details[kBloomFilter]);
    HM_ASSIGN(const std::string head, source_.Read(offset, std::min(kLongestHeader, source_.Size() - offset)));
    std::string_view rest = head;
    HM_ASSIGN(const Record header, Record::TakeCompact(rest));
    const std::int64_t start = Position();
    HM_TRY(CopyRange(source_, offset, head.size() - rest.size() + Unsigned(header[kFirst]), output_));
    details.Set(kBloomFilter, Record::OfInt64(start)).Set(kBloomFilterSize, Record::OfInt32(Position() - start));
    chunk.Set(kDetails, std::move(details));
    return {};
  }

  Status AddIndexes() {
    for (const bool of_column : {true, false}) {
      const Chunk offset = of_column ? kColumnIndex : kOffsetIndex;
      const Chunk size = of_column ? kColumnIndexSize : kOffsetIndexSize;
      std::string all;
      for (Group& group : groups_) {
        for (std::size_t leaf = 0; leaf < group.chunks.size(); ++leaf) {
          const std::string& index = of_column ? group.indexes[leaf].of_column : group.indexes[leaf].of_offsets;
          if (index.empty() || !is_all_indexed_) continue;
          group.chunks[leaf]
              .Set(offset, Record::OfInt64(Position() + std::ssize(all)))
              .Set(size, Record::OfInt32(std::ssize(index)));
          all += index;
        }
      }
      HM_TRY(output_.Append(all));
    }
    for (Group& group : groups_) {
      for (Record& chunk : group.chunks) HM_TRY(AddBloomFilter(chunk));
    }
    return {};
  }

  const InputFile& source_;
  parquet::ParquetFileReader& reader_;
  const CachedSchema& old_schema_;
  NewFile& output_;
  NewSchema schema_;
  std::vector<Group> groups_;
  ChunkHashes copied_;
  bool is_all_indexed_ = true;  ///< Trino fails a filtered query if only some chunks have a page index.
};

}  // namespace

Result<RewrittenFile> RewriteParquet(const InputFile& source, const ColumnMapping& mapping, NewFile& output) {
  RewrittenFile file;
  HM_TRY(WithParquetReader(source, [&](parquet::ParquetFileReader& reader, const CachedSchema& schema) -> Status {
    ChunkHashes copied;
    {
      ParquetRewriter rewriter(source, reader, schema, output);
      HM_TRY(rewriter.Write(mapping));
      copied = rewriter.copied();
    }
    HM_ASSIGN(file, VerifyParquet(source, reader, schema, mapping, copied, output));
    return {};
  }));
  return file;
}

}  // namespace hivemend
