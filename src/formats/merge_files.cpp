#include "formats/merge_files.h"

#include <algorithm>

#include "base/hash.h"
#include "formats/orc/orc.h"
#include "formats/parquet/parquet.h"
#include "formats/text/lines.h"
#include "formats/text/merge.h"

namespace hivemend {
namespace {

/// A larger file's row groups or stripes are worth keeping.
constexpr std::uint64_t kLargestEncoded = std::uint64_t{16} << 20;

bool IsReadAsStored(const Type& stored, const Type& declared) {
  if (stored.IsText() && declared.IsText()) return true;
  if (!stored.IsNested()) return ToString(stored) == ToString(declared);
  return stored.kind == declared.kind &&
         std::ranges::equal(stored.children, declared.children, IsReadAsStored, &Field::type, &Field::type);
}

/// How an engine converts a type can depend on whether the values are in a dictionary.
bool NeedsNoConversion(const FileSchema& schema, const Fields& declared) {
  for (std::size_t i = 0; i < schema.columns.size(); ++i) {
    const std::size_t column = schema.named ? FindField(declared, schema.columns[i].name).value_or(SIZE_MAX) : i;
    if (column < declared.size() && !IsReadAsStored(schema.columns[i].type, declared[column].type)) return false;
  }
  return true;
}

/// Only one header is kept, so the others must say nothing more.
Result<Kinship> TextKinship(const InputFile& file, const TextOptions& text, const FileTraits& traits) {
  if (traits.lacks_header) return Kinship();
  std::uint64_t hash = 0;
  if (std::int64_t left = text.header_lines; left > 0)
    HM_TRY(ReadLines(file, traits.codec, [&](std::string_view line) {
      hash = Hash(line, hash);
      return --left > 0;
    }));
  return Kinship{std::to_string(hash)};
}

Result<Kinship> ParquetKinship(const InputFile& file) {
  HM_ASSIGN(FileTail tail, FileTail::Read(file));
  HM_ASSIGN(const std::string_view bytes, ParquetFooterBytes(tail));
  const std::optional<ParquetFooter> footer = WalkParquetFooter(bytes);
  if (!footer) return Kinship();
  std::uint64_t hash = Hash(footer->created_by, Hash(footer->through_schema));
  for (const auto& [key, value] : footer->metadata) hash += key == kPandasKey ? 0 : Hash(value, Hash(key));
  const std::array codecs{Codec::kNone, Codec::kSnappy, Codec::kGzip, Codec::kZstd};
  return Kinship{std::to_string(hash), std::ranges::contains(codecs, footer->codec),
                 bytes.size() - footer->through_schema.size()};
}

}  // namespace

Result<Kinship> KinshipOf(const InputFile& file, const FileFormat& format, const FileTraits& traits,
                          const Fields& declared) {
  if (!IsRewritable(format)) return Kinship();
  if (file.Size() == 0) return Kinship{"empty"};
  const bool has_lost_values =
      std::ranges::contains(traits.decimals, DecimalAudit::Verdict::kValuesLost, &DecimalAudit::verdict);
  if (!traits.schema || traits.condition == Condition::kCorrupt || has_lost_values ||
      (traits.codec == Codec::kLzo && format.container != Container::kParquet))
    return Kinship();
  HM_ASSIGN(Kinship kinship, format.container == Container::kText      ? TextKinship(file, format.text, traits)
                             : format.container == Container::kParquet ? ParquetKinship(file)
                                                                       : Module<OrcModule>().kinship(file));
  if (kinship.key.empty()) return kinship;
  kinship.is_encoded = kinship.is_encoded && file.Size() <= kLargestEncoded && traits.decimals.empty() &&
                       NeedsNoConversion(*traits.schema, declared);
  if (kinship.is_encoded) kinship.footer = 0;
  kinship.key +=
      fmt::format(" {:x} {} {} {} {} {}", Hash(ToString(traits.schema->columns)), NameOf(traits.codec),
                  kinship.is_encoded, traits.ancient_dates, traits.has_header, std::to_underlying(traits.bytes));
  return kinship;
}

Status MergeSources::With(std::size_t index, const std::function<Status(const InputFile&)>& use) const {
  const Status used = open(index).and_then([&](const std::unique_ptr<InputFile>& file) { return use(*file); });
  return used ? used : Within("in merging " + files[index].suffix, used.error());
}

Result<RewrittenFile> MergeFiles(const MergeSources& sources, const FileFormat& format, const FileTraits& traits,
                                 NewFile& output) {
  if (format.container == Container::kText) return MergeLines(sources, format.text, traits.codec, output);
  return (format.container == Container::kOrc ? Module<OrcModule>().merge : Module<ParquetModule>().merge)(sources,
                                                                                                           output);
}

}  // namespace hivemend
