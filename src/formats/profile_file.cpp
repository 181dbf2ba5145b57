#include "formats/profile_file.h"

#include <algorithm>

#include "formats/avro/avro.h"
#include "formats/orc/orc.h"
#include "formats/parquet/parquet.h"
#include "schema/iceberg/file_fit.h"

namespace hivemend {
namespace {

/// Shows the leaves of a value, of which the first is `first`, to the profiles of the wanted ones.
void SeeLeaves(const Value& value, const Type& type, std::size_t first, std::span<const std::size_t> wanted,
               FileProfile& profile) {
  const auto* parts = value.If<Values>();
  if (!type.IsNested() && std::ranges::binary_search(wanted, first)) profile.leaves[first].See(value);
  if (parts == nullptr || type.kind == Kind::kUnion) return;
  for (std::size_t i = 0, leaf = first; i < parts->size(); ++i) {
    const std::size_t child = i % type.children.size();
    if (child == 0) leaf = first;
    SeeLeaves((*parts)[i], type.children[child].type, leaf, wanted, profile);
    leaf += CountLeaves(type.children[child].type);
  }
}

}  // namespace

Result<FileProfile> ProfileFile(const InputFile& file, const FileTraits& traits) {
  HM_ASSIGN(FileProfile profile, traits.container == Container::kParquet ? Module<ParquetModule>().profile(file)
                                 : traits.container == Container::kOrc   ? Module<OrcModule>().profile(file)
                                                                         : ProfileAvro(file));
  profile.leaves.resize(CountLeaves(Type::StructOf(traits.schema->columns)));
  profile.has_julian_times = profile.has_julian_times || traits.calendar == Calendar::kJulian;
  return profile;
}

Status ReadLeaves(const InputFile& file, const FileTraits& traits, std::span<const std::size_t> leaves,
                  FileProfile& profile) {
  if (leaves.empty()) return {};
  if (traits.container == Container::kParquet) return Module<ParquetModule>().read_leaves(file, leaves, profile);
  if (traits.container == Container::kOrc) return Module<OrcModule>().read_leaves(file, leaves, profile);
  const Type row_type = Type::StructOf(traits.schema->columns);
  return ReadAvroRows(file, [&](Values row) {
    SeeLeaves({std::move(row)}, row_type, 0, leaves, profile);
    return true;
  });
}

}  // namespace hivemend
