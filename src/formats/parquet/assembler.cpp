#include "formats/parquet/assembler.h"

#include "formats/parquet/verify.h"

namespace hivemend {
namespace {

using namespace parquet_field;  // NOLINT(google-build-using-namespace)

std::uint64_t Unsigned(const Record& number) { return static_cast<std::uint64_t>(number.Integer()); }

Result<std::string> ShiftedPages(std::string_view bytes, std::int64_t shift, std::uint64_t file_size) {
  HM_ASSIGN(Record index, Record::TakeCompact(bytes));
  std::vector<Record> pages = index.TakeItems(kFirst);
  for (Record& page : pages) {
    if (Unsigned(page[kFirst]) > file_size) return Invalid("it points past its own end");
    page.Set(kFirst, Record::OfInt64(page[kFirst].Integer() + shift));
  }
  return index.Set(kFirst, Record::OfStructs(std::move(pages))).Compact();
}

}  // namespace

Result<Record> FooterToCopy(const InputFile& file, parquet::ParquetFileReader& reader) {
  HM_ASSIGN(Record footer, FooterRecordOf(file));
  if (footer[kEncryption].IsSet()) return Unsupported("it has encrypted columns");
  if (reader.metadata()->writer_version().VersionLt(parquet::ApplicationVersion::PARQUET_816_FIXED_VERSION()))
    return Unsupported("parquet-mr before 1.2.9 wrote it, and misstated the sizes of its chunks");
  return footer;
}

Status ParquetAssembler::BeginGroup() {
  return Begin().transform([&] { groups_.push_back({Position()}); });
}

Result<ParquetAssembler::CopiedChunk> ParquetAssembler::AddChunk(const InputFile& file, Record chunk,
                                                                 const Strings& path) {
  if (!chunk[kOtherFile].Text().empty()) return Unsupported("its data is in another file");
  Record details = chunk[kDetails];
  const std::int64_t start = ChunkStart(details[kDictionaryPage].Integer(), details[kDataPage].Integer());
  const std::int64_t shift = Position() - start;
  chunk.Set(kChunkOffset, Record::OfInt64(Position()));
  HM_ASSIGN(const std::uint64_t hash,
            CopyRange(file, static_cast<std::uint64_t>(start), Unsigned(details[kChunkStoredSize]), output_));
  Group& group = groups_.back();
  if (start < details[kDataPage].Integer()) {
    details.Set(kDictionaryPage, Record::OfInt64(start + shift));
  } else {
    details.Unset(kDictionaryPage);
  }
  details.Set(kDataPage, Record::OfInt64(details[kDataPage].Integer() + shift)).Unset(kIndexPage);
  if (!path.empty()) details.Set(kPath, Record::OfTexts(path));
  Indexes& indexes = group.indexes.emplace_back();
  HM_ASSIGN(indexes.of_column, file.Read(Unsigned(chunk[kColumnIndex]), Unsigned(chunk[kColumnIndexSize])));
  if (chunk[kOffsetIndexSize].Integer() > 0) {
    HM_ASSIGN(const std::string pages, file.Read(Unsigned(chunk[kOffsetIndex]), Unsigned(chunk[kOffsetIndexSize])));
    HM_ASSIGN(indexes.of_offsets, ShiftedPages(pages, shift, file.Size()));
  }
  chunk.Unset(kColumnIndex).Unset(kColumnIndexSize).Unset(kOffsetIndex).Unset(kOffsetIndexSize);
  is_all_indexed_ = is_all_indexed_ && !indexes.of_offsets.empty();
  group.chunks.push_back(std::move(chunk.Set(kDetails, std::move(details))));
  return CopiedChunk{start, hash};
}

Status ParquetAssembler::EndGroup(Record record, const InputFile& file) {
  Group& group = groups_.back();
  std::uint64_t plain_size = 0;  // Damaged sizes may wrap around.
  for (const Record& chunk : group.chunks) plain_size += Unsigned(chunk[kDetails][kChunkPlainSize]);
  record.Set(kPlainSize, Record::OfInt64(static_cast<std::int64_t>(plain_size)))
      .Set(kGroupOffset, Record::OfInt64(group.start))
      .Set(kStoredSize, Record::OfInt64(Position() - group.start))
      .Unset(kOrdinal);
  group.record = std::move(record);
  for (Record& chunk : group.chunks) HM_TRY(AddBloomFilter(file, chunk));
  return {};
}

// Older writers give no size, but its header does.
Status ParquetAssembler::AddBloomFilter(const InputFile& file, Record& chunk) {
  constexpr std::uint64_t kLongestHeader = 256;
  if (!chunk[kDetails][kBloomFilter].IsSet()) return {};
  Record details = chunk[kDetails];
  const std::uint64_t offset = Unsigned(details[kBloomFilter]);
  HM_ASSIGN(const std::string head, file.Read(offset, std::min(kLongestHeader, file.Size() - offset)));
  std::string_view rest = head;
  HM_ASSIGN(const Record header, Record::TakeCompact(rest));
  const std::int64_t start = Position();
  HM_TRY(CopyRange(file, offset, head.size() - rest.size() + Unsigned(header[kFirst]), output_));
  details.Set(kBloomFilter, Record::OfInt64(start)).Set(kBloomFilterSize, Record::OfInt32(Position() - start));
  chunk.Set(kDetails, std::move(details));
  return {};
}

Status ParquetAssembler::AddIndexes() {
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
  return {};
}

Status ParquetAssembler::Finish(Record footer) {
  HM_TRY(Begin());
  HM_TRY(AddIndexes());
  std::vector<Record> groups;
  groups.reserve(groups_.size());
  for (Group& group : groups_)
    groups.push_back(std::move(group.record.Set(kChunks, Record::OfStructs(std::move(group.chunks)))));
  std::string end = footer.Set(kRowGroups, Record::OfStructs(std::move(groups))).Compact();
  const auto size = static_cast<std::uint32_t>(end.size());
  return output_.Append(end.append(reinterpret_cast<const char*>(&size), sizeof size).append("PAR1"));
}

}  // namespace hivemend
