#include "formats/rewrite_file.h"

#include <algorithm>

#include "formats/orc/orc.h"
#include "formats/parquet/parquet.h"
#include "formats/text/text.h"

namespace hivemend {
namespace {

std::size_t CountParts(const Type& type, Parts parts) {
  std::size_t count = parts == Parts::kAll || !type.IsNested() ? 1 : 0;
  for (const Field& child : type.children) count += CountParts(child.type, parts);
  return count;
}

void AddOrigins(const Fields& stored, const ColumnMapping& mapping, Parts parts, std::size_t first,
                std::vector<PartOrigin>& origins) {
  std::vector<std::size_t> starts{first};
  for (const Field& field : stored) starts.push_back(starts.back() + CountParts(field.type, parts));
  for (const ColumnSource& source : mapping) {
    if (!source.from) {
      origins.resize(origins.size() + CountParts(source.becomes.value_or(Type()), parts), {.recoded = &source});
      continue;
    }
    const std::size_t from = *source.from;
    const Type& type = stored[from].type;
    std::size_t part = starts[from];
    if (source.children.empty()) {
      for (; part < starts[from + 1]; ++part) origins.push_back({part, &type, source.becomes ? &source : nullptr});
      continue;
    }
    if (parts == Parts::kAll) origins.push_back({part++, &type});
    AddOrigins(type.children, source.children, parts, part, origins);
  }
}

/// In GBK, Big5 and Shift JIS the second byte of a character can be a letter or a sign.
bool CanSplitUndecoded(const TextOptions& text, Serde serde) {
  if (text.charset.empty() || text.charset.starts_with("ISO-8859") || text.charset.starts_with("WINDOWS-125"))
    return true;
  return !text.charset.starts_with("UTF-16") && !text.charset.starts_with("UTF-32") && serde == Serde::kDelimited &&
         !text.escape && std::ranges::all_of(text.field_delimiter, [](char c) { return IsAscii(c) && c < '0'; });
}

}  // namespace

std::vector<PartOrigin> OriginsOf(const Fields& stored, const ColumnMapping& mapping, Parts parts) {
  std::vector<PartOrigin> origins;
  AddOrigins(stored, mapping, parts, 0, origins);
  return origins;
}

std::string RewriteObstacle(const FileFormat& format, const FileTraits& traits) {
  if (traits.condition == Condition::kEmpty) return "";
  if (!IsRewritable(format))
    return fmt::format("it is {}, and only Parquet, ORC and delimited text are rewritten", NameOf(format));
  if (traits.condition == Condition::kCorrupt) return "it is damaged";
  if (traits.placement.copying) return "it is still being copied";
  if (!traits.schema) return fmt::format("it is not the {} that is declared", NameOf(format));
  if (traits.codec == Codec::kLzo && format.container != Container::kParquet) return "it is compressed with LZO";
  if (format.container != Container::kText) return "";
  if (traits.ragged || traits.quoted || !traits.other_delimiter.empty())
    return "its lines do not split into the table's fields";
  if (format.text.last_column_takes_rest) return "its last column takes the rest of each line, so it cannot move";
  if (!CanSplitUndecoded(format.text, format.serde))
    return fmt::format("in {}, its delimiter or escape can be part of a character", format.text.charset);
  return "";
}

Result<RewrittenFile> RewriteFile(const InputFile& source, const FileFormat& format, const FileTraits& traits,
                                  const RewriteRecipe& recipe, NewFile& output) {
  if (format.container == Container::kText) return RewriteLines(source, format, traits, recipe, output);
  HM_TRY(CheckMappingFits(traits.schema->columns, recipe.mapping));
  return (format.container == Container::kOrc ? Module<OrcModule>().rewrite : Module<ParquetModule>().rewrite)(
      source, recipe, output);
}

}  // namespace hivemend
