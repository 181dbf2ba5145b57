#include <atomic>
#include <ranges>

#include "base/fatal.h"
#include "base/hash.h"
#include "formats/parquet/assembler.h"
#include "formats/parquet/group_encoder.h"
#include "formats/parquet/parquet.h"
#include "formats/parquet/verify.h"
#include "storage/memory_file.h"

namespace hivemend {
namespace {

using namespace parquet_field;  // NOLINT(google-build-using-namespace)

/// Where each run of files that makes one row group starts, and where the last ends. They are of one size, and their
/// number is even, so that two readers get equal shares.
std::vector<std::size_t> RunsOf(const Inventory& files) {
  std::uint64_t left = 0;
  for (const InventoryItem& file : files) left += file.size;
  const std::uint64_t share = left <= kEncodedAtOnce ? left : left / ((left / kEncodedAtOnce + 2) / 2 * 2);
  std::vector<std::size_t> starts{0};
  for (std::uint64_t taken = 0, index = 0; const InventoryItem& file : files) {
    taken += file.size;
    if (++index == files.size() || taken > share * starts.size()) starts.push_back(index);
  }
  return starts;
}

/// The result has the first file's schema, writer and metadata, by which engines decide what its values mean.
class ParquetMerger {
 public:
  ParquetMerger(const MergeSources& sources, NewFile& output)
      : sources_(sources), output_(output), assembler_(output) {}

  Status Write() {
    Record model;
    HM_TRY(Read(0, [&](const InputFile& file, parquet::ParquetFileReader& reader) {
      return FooterToCopy(file, reader).transform([&](Record footer) { model = std::move(footer); });
    }));
    HM_TRY(sources_.is_encoded ? EncodeAll() : CopyAll());
    std::vector<Record> pairs = model.TakeItems(kPairs);
    std::erase_if(pairs, [](const Record& pair) { return pair[kFirst].Text() == kPandasKey; });
    pairs.empty() ? model.Unset(kPairs) : model.Set(kPairs, Record::OfStructs(std::move(pairs)));
    return assembler_.Finish(std::move(model.Set(kAllRows, Record::OfInt64(rows_))));
  }

  /// Compares encoded chunks by their values, and copied ones by their bytes.
  Result<RewrittenFile> Verify() const {
    const std::size_t shares = sources_.is_encoded ? std::max<std::size_t>(expected_.size(), 1) : 1;
    std::vector<Status> verified(shares);
    std::atomic<std::int64_t> rows = 0;
    sources_.workers.ForEach(shares, [&](std::size_t share) {
      verified[share] =
          WithParquetReader(output_, [&](parquet::ParquetFileReader& written, const CachedSchema& schema) -> Status {
            if (written.metadata()->num_row_groups() != std::ssize(expected_))
              return FailsVerification("it has another number of row groups");
            for (std::size_t index = share; index < expected_.size(); index += shares) {
              const std::shared_ptr<parquet::RowGroupReader> group = written.RowGroup(static_cast<int>(index));
              rows += group->metadata()->num_rows();
              HM_TRY(VerifyGroup(*group, schema, expected_[index]));
            }
            return {};
          });
    });
    for (const Status& each : verified) HM_TRY(each);
    if (rows != rows_) return FailsVerification("it has a different number of rows");
    RewrittenFile file{static_cast<std::uint64_t>(rows)};
    for (const ValueDigest& digest : expected_ | std::views::join)
      file.checksum = Hash("", file.checksum ^ digest.of_levels ^ digest.of_values);
    return file;
  }

 private:
  Status Read(std::size_t index,
              const std::function<Status(const InputFile&, parquet::ParquetFileReader&)>& use) const {
    return sources_.With(index, [&](const InputFile& file) {
      // Encoding would give a damaged page a sound checksum.
      return WithParquetReader(
          file, [&](parquet::ParquetFileReader& reader, const CachedSchema&) { return use(file, reader); },
          PageChecksums::kVerify);
    });
  }

  Status VerifyGroup(parquet::RowGroupReader& group, const CachedSchema& schema,
                     const std::vector<ValueDigest>& digests) const {
    for (std::size_t leaf = 0; leaf < digests.size(); ++leaf) {
      ValueDigest found;
      if (sources_.is_encoded) {
        PassChunk(group, static_cast<int>(leaf), nullptr, found);
      } else {
        const std::unique_ptr<parquet::ColumnChunkMetaData> chunk =
            group.metadata()->ColumnChunk(static_cast<int>(leaf));
        const std::int64_t start =
            ChunkStart(chunk->has_dictionary_page() ? chunk->dictionary_page_offset() : 0, chunk->data_page_offset());
        HM_ASSIGN(found.of_values, HashOfRange(output_, static_cast<std::uint64_t>(start),
                                               static_cast<std::uint64_t>(chunk->total_compressed_size())));
      }
      if (found != digests[leaf]) return FailsVerification(schema.parts.at(leaf).path + " has a different checksum");
    }
    return {};
  }

  Status CopyAll() {
    for (std::size_t index = 0; index < sources_.files.size(); ++index) {
      HM_TRY(Read(index, [&](const InputFile& file, parquet::ParquetFileReader& reader) -> Status {
        HM_ASSIGN(Record footer, FooterToCopy(file, reader));
        for (Record& group : footer.TakeItems(kRowGroups)) {
          rows_ += group[kRows].Integer();
          if (group[kRows].Integer() > 0) HM_TRY(CopyGroup(file, std::move(group), {}));
        }
        return {};
      }));
    }
    return {};
  }

  /// The runs are encoded side by side, and written in turn.
  Status EncodeAll() {
    const std::vector<std::size_t> starts = RunsOf(sources_.files);
    std::vector<Status> encoded(starts.size() - 1);
    sources_.workers.ForEach(encoded.size(), [&](std::size_t run) {
      try {
        if (!has_failed_) encoded[run] = EncodeRun(run, starts[run], starts[run + 1]);
      } catch (const std::exception& error) {
        encoded[run] = Invalid("{}", WordsFor(error));  // The others wait for this one's turn to end.
      }
      if (!encoded[run]) has_failed_ = true;
      AwaitTurn(run);
      ++turn_;
      turn_.notify_all();
    });
    for (const Status& each : encoded) HM_TRY(each);
    return {};
  }

  void AwaitTurn(std::size_t run) const {
    for (std::size_t turn = turn_; turn != run; turn = turn_) turn_.wait(turn);
  }

  Status EncodeRun(std::size_t run, std::size_t first, std::size_t end) {
    std::unique_ptr<GroupEncoder> encoder;
    const auto flush = [&] -> Status {
      const std::shared_ptr<arrow::Buffer> bytes = encoder->Finish();
      std::vector<ValueDigest> digests = std::exchange(encoder, nullptr)->digests;
      const MemoryFile file{std::string_view(*bytes)};
      HM_ASSIGN(Record footer, FooterRecordOf(file));
      AwaitTurn(run);
      return CopyGroup(file, footer.TakeItems(kRowGroups).at(0), std::move(digests));
    };
    for (std::size_t index = first; index < end; ++index) {
      HM_TRY(Read(index, [&](const InputFile&, parquet::ParquetFileReader& reader) -> Status {
        for (int number = 0; number < reader.metadata()->num_row_groups(); ++number) {
          const std::shared_ptr<parquet::RowGroupReader> group = reader.RowGroup(number);
          if (group->metadata()->num_rows() == 0) continue;
          rows_ += group->metadata()->num_rows();
          if (!encoder) encoder = std::make_unique<GroupEncoder>(*group);
          encoder->Add(*group);
          // Values that each small file had in its dictionary can take far more room together.
          if (encoder->Size() > 2 * kEncodedAtOnce) HM_TRY(flush());
        }
        return {};
      }));
    }
    return encoder ? flush() : Status();
  }

  /// `digests` are those of a group that was encoded.
  Status CopyGroup(const InputFile& file, Record group, std::vector<ValueDigest> digests) {
    HM_TRY(assembler_.BeginGroup());
    for (std::size_t leaf = 0; Record& chunk : group.TakeItems(kChunks)) {
      // The library's bounds leave NaN out, and Spark, to which NaN is the greatest number, would skip those rows.
      if (sources_.is_encoded && digests.at(leaf).has_nan)
        chunk.Set(kDetails, Record(chunk[kDetails]).Unset(kChunkStatistics))
            .Unset(kColumnIndex)
            .Unset(kColumnIndexSize);
      HM_ASSIGN(const auto copied, assembler_.AddChunk(file, std::move(chunk)));
      if (!sources_.is_encoded) digests.push_back({.of_values = copied.hash});
      ++leaf;
    }
    expected_.push_back(std::move(digests));
    return assembler_.EndGroup(std::move(group), file);
  }

  const MergeSources& sources_;
  NewFile& output_;
  ParquetAssembler assembler_;
  std::atomic<std::int64_t> rows_ = 0;
  std::atomic<std::size_t> turn_ = 0;  ///< The run that may write.
  std::atomic<bool> has_failed_ = false;
  std::vector<std::vector<ValueDigest>> expected_;  ///< By row group and leaf.
};

}  // namespace

Result<RewrittenFile> MergeParquet(const MergeSources& sources, NewFile& output) {
  ParquetMerger merger(sources, output);
  return merger.Write().and_then([&] { return merger.Verify(); });
}

}  // namespace hivemend
