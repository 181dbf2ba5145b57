#include <arrow/io/memory.h>
#include <parquet/file_writer.h>

#include "base/hash.h"
#include "formats/parquet/assembler.h"
#include "formats/parquet/chunk_values.h"
#include "formats/parquet/parquet.h"
#include "formats/parquet/verify.h"
#include "storage/memory_file.h"

namespace hivemend {
namespace {

using namespace parquet_field;  // NOLINT(google-build-using-namespace)

/// Gathers the values of many row groups into one, which is a file in memory.
class GroupEncoder {
 public:
  /// In the first version of the format, and with no dictionary for decimals, which old readers lack.
  explicit GroupEncoder(parquet::RowGroupReader& first) {
    const parquet::SchemaDescriptor& schema = *first.metadata()->schema();
    parquet::WriterProperties::Builder properties;
    properties.version(parquet::ParquetVersion::PARQUET_1_0)->enable_write_page_index();
    for (int leaf = 0; leaf < schema.num_columns(); ++leaf) {
      const parquet::ColumnDescriptor& column = *schema.Column(leaf);
      properties.compression(column.path(), first.metadata()->ColumnChunk(leaf)->compression());
      if (column.logical_type()->is_decimal() || column.physical_type() == parquet::Type::FIXED_LEN_BYTE_ARRAY)
        properties.disable_dictionary(column.path());
    }
    file_ = parquet::ParquetFileWriter::Open(
        sink_, std::static_pointer_cast<parquet::schema::GroupNode>(schema.schema_root()), properties.build());
    group_ = file_->AppendBufferedRowGroup();
    digests.resize(static_cast<std::size_t>(schema.num_columns()));
  }

  void Add(parquet::RowGroupReader& group) {
    if (!group.metadata()->schema()->Equals(*file_->schema()))
      throw parquet::ParquetException("it has another schema than the others");
    for (int leaf = 0; ValueDigest& digest : digests) {
      PassChunk(group, leaf, group_->column(leaf), digest);
      ++leaf;
    }
  }

  bool IsFull() const {
    return std::cmp_greater_equal(group_->total_compressed_bytes() + group_->total_compressed_bytes_written(),
                                  kEncodedAtOnce);
  }

  std::shared_ptr<arrow::Buffer> Finish() {
    file_->Close();
    return sink_->Finish().ValueOrDie();
  }

  std::vector<ValueDigest> digests;

 private:
  std::shared_ptr<arrow::io::BufferOutputStream> sink_ = parquet::CreateOutputStream();
  std::unique_ptr<parquet::ParquetFileWriter> file_;
  parquet::RowGroupWriter* group_ = nullptr;
};

/// The result has the first file's schema, writer and metadata, by which engines decide what its values mean.
class ParquetMerger {
 public:
  ParquetMerger(bool encodes, NewFile& output) : encodes_(encodes), assembler_(output) {}

  Status Add(const InputFile& file, parquet::ParquetFileReader& reader) {
    Record footer;
    if (!encodes_ || !model_.IsSet()) {
      HM_ASSIGN(footer, FooterToCopy(file, reader));
    }
    std::vector<Record> groups = footer.TakeItems(kRowGroups);
    if (!model_.IsSet()) model_ = std::move(footer);
    for (int index = 0; index < reader.metadata()->num_row_groups(); ++index) {
      const std::shared_ptr<parquet::RowGroupReader> group = reader.RowGroup(index);
      if (group->metadata()->num_rows() == 0) continue;
      rows_ += group->metadata()->num_rows();
      HM_TRY(encodes_ ? Encode(*group) : CopyGroup(file, std::move(groups.at(index)), {}));
    }
    return {};
  }

  Status Finish() {
    HM_TRY(Flush());
    std::vector<Record> pairs = model_.TakeItems(kPairs);
    std::erase_if(pairs, [](const Record& pair) { return pair[kFirst].Text() == kPandasKey; });
    pairs.empty() ? model_.Unset(kPairs) : model_.Set(kPairs, Record::OfStructs(std::move(pairs)));
    return assembler_.Finish(std::move(model_.Set(kAllRows, Record::OfInt64(rows_))));
  }

  /// Compares encoded chunks by their values, and copied ones by their bytes.
  Result<RewrittenFile> Verify(const InputFile& output, parquet::ParquetFileReader& written) const {
    RewrittenFile file;
    if (written.metadata()->num_row_groups() != std::ssize(expected_))
      return FailsVerification("it has another number of row groups");
    for (int index = 0; const std::vector<ValueDigest>& digests : expected_) {
      const std::shared_ptr<parquet::RowGroupReader> group = written.RowGroup(index++);
      file.rows += static_cast<std::uint64_t>(group->metadata()->num_rows());
      for (int leaf = 0; const ValueDigest& digest : digests) {
        HM_ASSIGN(const ValueDigest found, DigestOf(output, *group, leaf));
        if (found != digest)
          return FailsVerification(written.metadata()->schema()->Column(leaf)->path()->ToDotString() +
                                   " has a different checksum");
        file.checksum = Hash("", file.checksum ^ found.of_levels ^ found.of_values);
        ++leaf;
      }
    }
    if (std::cmp_not_equal(file.rows, rows_)) return FailsVerification("it has a different number of rows");
    return file;
  }

 private:
  Result<ValueDigest> DigestOf(const InputFile& file, parquet::RowGroupReader& group, int leaf) const {
    ValueDigest digest;
    if (encodes_) {
      PassChunk(group, leaf, nullptr, digest);
      return digest;
    }
    const std::unique_ptr<parquet::ColumnChunkMetaData> chunk = group.metadata()->ColumnChunk(leaf);
    const std::int64_t start =
        ChunkStart(chunk->has_dictionary_page() ? chunk->dictionary_page_offset() : 0, chunk->data_page_offset());
    HM_ASSIGN(digest.of_values, HashOfRange(file, static_cast<std::uint64_t>(start),
                                            static_cast<std::uint64_t>(chunk->total_compressed_size())));
    return digest;
  }

  Status Encode(parquet::RowGroupReader& group) {
    if (!encoder_) encoder_ = std::make_unique<GroupEncoder>(group);
    encoder_->Add(group);
    return encoder_->IsFull() ? Flush() : Status();
  }

  Status Flush() {
    if (!encoder_) return {};
    const std::shared_ptr<arrow::Buffer> bytes = encoder_->Finish();
    const MemoryFile file{std::string_view(*bytes)};
    HM_ASSIGN(Record footer, FooterRecordOf(file));
    return CopyGroup(file, footer.TakeItems(kRowGroups).at(0), std::exchange(encoder_, nullptr)->digests);
  }

  /// `digests` are those of a group that was encoded.
  Status CopyGroup(const InputFile& file, Record group, std::vector<ValueDigest> digests) {
    HM_TRY(assembler_.BeginGroup());
    for (std::size_t leaf = 0; Record& chunk : group.TakeItems(kChunks)) {
      // The library's bounds leave NaN out, and Spark, to which NaN is the greatest number, would skip those rows.
      if (encodes_ && digests.at(leaf).has_nan)
        chunk.Set(kDetails, Record(chunk[kDetails]).Unset(kChunkStatistics))
            .Unset(kColumnIndex)
            .Unset(kColumnIndexSize);
      HM_ASSIGN(const auto copied, assembler_.AddChunk(file, std::move(chunk)));
      if (!encodes_) digests.push_back({.of_values = copied.hash});
      ++leaf;
    }
    expected_.push_back(std::move(digests));
    return assembler_.EndGroup(std::move(group), file);
  }

  bool encodes_;
  ParquetAssembler assembler_;
  Record model_;
  std::unique_ptr<GroupEncoder> encoder_;
  std::int64_t rows_ = 0;
  std::vector<std::vector<ValueDigest>> expected_;  ///< By row group and leaf.
};

}  // namespace

Result<RewrittenFile> MergeParquet(const MergeSources& sources, NewFile& output) {
  ParquetMerger merger(sources.is_encoded, output);
  for (std::size_t i = 0; i < sources.count; ++i) {
    HM_ASSIGN(const std::unique_ptr<InputFile> source, sources.open(i));
    const auto add = [&](parquet::ParquetFileReader& reader, const CachedSchema&) {
      return merger.Add(*source, reader).and_then([&] { return i + 1 == sources.count ? merger.Finish() : Status(); });
    };
    // Encoding would give a damaged page a sound checksum.
    HM_TRY(WithParquetReader(*source, add, PageChecksums::kVerify));
  }
  RewrittenFile file;
  HM_TRY(WithParquetReader(output, [&](parquet::ParquetFileReader& written, const CachedSchema&) {
    return merger.Verify(output, written).transform([&](const RewrittenFile& verified) { file = verified; });
  }));
  return file;
}

}  // namespace hivemend
