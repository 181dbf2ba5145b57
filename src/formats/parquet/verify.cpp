#include "formats/parquet/verify.h"

#include <parquet/page_index.h>
#include <parquet/statistics.h>

#include "base/hash.h"

namespace hivemend {
namespace {

/// One chunk, as the library sees it.
struct SeenChunk {
  const InputFile& file;
  parquet::RowGroupReader& group;
  int leaf;
  std::unique_ptr<parquet::ColumnChunkMetaData> details = group.metadata()->ColumnChunk(leaf);

  std::int64_t Start() const {
    return ChunkStart(details->has_dictionary_page() ? details->dictionary_page_offset() : 0,
                      details->data_page_offset());
  }

  Result<std::string> Bytes(std::int64_t offset, std::int64_t size) const {
    return file.Read(static_cast<std::uint64_t>(offset), static_cast<std::uint64_t>(size));
  }

  /// All that the footer says of it, its indexes too, apart from where it lies.
  Result<std::string> Description(std::int64_t bloom_filter_size) const {
    std::string text =
        fmt::format("{} {} {} {}", std::to_underlying(details->type()), std::to_underlying(details->compression()),
                    details->num_values(), details->data_page_offset() - Start());
    if (const std::optional<parquet::IndexLocation> place = details->GetColumnIndexLocation()) {
      HM_ASSIGN(const std::string index, Bytes(place->offset, place->length));
      text += index;
    }
    if (const std::optional<parquet::IndexLocation> place = details->GetOffsetIndexLocation()) {
      HM_ASSIGN(const std::string bytes, Bytes(place->offset, place->length));
      const auto index = parquet::OffsetIndex::Make(bytes.data(), static_cast<std::uint32_t>(bytes.size()),
                                                    parquet::default_reader_properties());
      for (const parquet::PageLocation& page : index->page_locations())
        text += fmt::format(" {} {} {}", page.offset - Start(), page.compressed_page_size, page.first_row_index);
    }
    HM_ASSIGN(const std::string filter, Bytes(details->bloom_filter_offset().value_or(0), bloom_filter_size));
    return text + filter;
  }

  /// Of its levels, and of its values as the new type has them.
  Result<std::uint64_t> Checksum(const Type& stored, const ColumnSource& conversion) const {
    std::uint64_t checksum = 0;
    for (Leaf cells(group.Column(leaf), stored); cells.repetition() >= 0;) {
      const auto levels = static_cast<std::uint64_t>(cells.definition() << 16 | cells.repetition());
      HM_ASSIGN(const Value value, ConvertedCell(cells.Take(), stored, conversion));
      checksum = Hash(ToString(value), checksum + levels);
    }
    return checksum;
  }
};

/// Nothing if they differ.
Result<std::optional<std::uint64_t>> CompareCopied(const SeenChunk& old, const SeenChunk& chunk,
                                                   const ChunkHashes& copied) {
  const std::int64_t filter_size = chunk.details->bloom_filter_length().value_or(0);
  HM_ASSIGN(const std::string before, old.Description(filter_size));
  HM_ASSIGN(const std::string after, chunk.Description(filter_size));
  HM_ASSIGN(const std::uint64_t hash, HashOfRange(chunk.file, static_cast<std::uint64_t>(chunk.Start()),
                                                  static_cast<std::uint64_t>(chunk.details->total_compressed_size())));
  const auto read = copied.find(old.Start());
  return before == after && read != copied.end() && read->second == hash ? std::optional(hash) : std::nullopt;
}

Result<std::optional<std::uint64_t>> CompareConverted(const SeenChunk& old, const SeenChunk& chunk,
                                                      const PartOrigin& origin, const Type& written) {
  HM_ASSIGN(const std::uint64_t before, old.Checksum(*origin.stored, *origin.recoded));
  HM_ASSIGN(const std::uint64_t after, chunk.Checksum(written, {.becomes = origin.recoded->becomes}));
  return before == after ? std::optional(after) : std::nullopt;
}

std::optional<std::uint64_t> CheckAllNull(const SeenChunk& chunk, const Type& written) {
  std::int64_t rows = 0;
  for (Leaf cells(chunk.group.Column(chunk.leaf), written); cells.repetition() >= 0;) {
    rows += cells.repetition() == 0 ? 1 : 0;
    if (!cells.Take().IsNull()) return std::nullopt;
  }
  return rows == chunk.group.metadata()->num_rows() ? std::optional(0) : std::nullopt;
}

/// The file's type for all text is string.
Fields AsParquetKeepsThem(Fields fields) {
  for (Field& field : fields) {
    if (field.type.IsText()) field.type = Type::Of(Kind::kString);
    field.type.children = AsParquetKeepsThem(std::move(field.type.children));
  }
  return fields;
}

}  // namespace

Result<RewrittenFile> VerifyParquet(const InputFile& source, parquet::ParquetFileReader& old,
                                    const CachedSchema& old_schema, const ColumnMapping& mapping,
                                    const ChunkHashes& copied, const InputFile& output) {
  const Fields& stored = old_schema.schema->columns;
  const std::vector<PartOrigin> origins = OriginsOf(stored, mapping, Parts::kLeaves);
  RewrittenFile file;
  const auto verify_group = [&](parquet::RowGroupReader& before, parquet::RowGroupReader& after,
                                const CachedSchema& schema) -> Status {
    if (before.metadata()->num_rows() != after.metadata()->num_rows())
      return FailsVerification("a row group has a different number of rows");
    file.rows += static_cast<std::uint64_t>(after.metadata()->num_rows());
    for (std::size_t leaf = 0; leaf < origins.size(); ++leaf) {
      const PartOrigin& origin = origins[leaf];
      const CachedSchema::Part& part = schema.parts.at(leaf);
      const SeenChunk was{source, before, static_cast<int>(origin.from.value_or(0))};
      const SeenChunk is{output, after, static_cast<int>(leaf)};
      HM_ASSIGN(const std::optional<std::uint64_t> checksum, origin.recoded == nullptr ? CompareCopied(was, is, copied)
                                                             : origin.from
                                                                 ? CompareConverted(was, is, origin, part.type)
                                                                 : CheckAllNull(is, part.type));
      if (!checksum || is.details->path_in_schema()->ToDotString() != part.path)
        return FailsVerification(part.path + " has a different checksum");
      file.checksum = Hash("", file.checksum ^ *checksum);
    }
    return {};
  };
  HM_TRY(WithParquetReader(output, [&](parquet::ParquetFileReader& written, const CachedSchema& schema) -> Status {
    if (ToString(schema.schema->columns) != ToString(AsParquetKeepsThem(WrittenAs(stored, mapping))))
      return FailsVerification("the copy's columns are not the planned ones");
    int next = 0;
    for (int index = 0; index < old.metadata()->num_row_groups(); ++index) {
      const std::shared_ptr<parquet::RowGroupReader> group = old.RowGroup(index);
      if (group->metadata()->num_rows() > 0) HM_TRY(verify_group(*group, *written.RowGroup(next++), schema));
    }
    return next == written.metadata()->num_row_groups() ? Status() : FailsVerification("it has more row groups");
  }));
  return file;
}

}  // namespace hivemend
