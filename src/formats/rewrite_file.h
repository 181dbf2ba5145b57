#pragma once

#include "model/file_facts.h"
#include "schema/rewrite_recipe.h"
#include "storage/new_file.h"

namespace hivemend {

struct RewrittenFile {
  std::uint64_t rows = 0;
  std::uint64_t checksum = 0;  ///< Of the checksums of its columns.
};

/// Writes a sound file anew by a recipe, then reads the output back and compares it with the source, column by column.
/// It holds no more than one column of a row group or stripe. The output is left to be finished.
Result<RewrittenFile> RewriteFile(const InputFile& source, const FileFormat& format, const FileTraits& traits,
                                  const RewriteRecipe& recipe, NewFile& output);

/// Why files like this one cannot be rewritten; empty if they can.
std::string RewriteObstacle(const FileFormat& format, const FileTraits& traits);

/// Where each stored part of a rewritten file must come from, worked out from the types alone.
struct PartOrigin {
  std::optional<std::size_t> from;
  const Type* stored = nullptr;
  const ColumnSource* recoded = nullptr;  ///< Null for a part that is copied.
};

enum class Parts : std::uint8_t { kLeaves, kAll };

/// Parts are counted depth first.
std::vector<PartOrigin> OriginsOf(const Fields& stored, const ColumnMapping& mapping, Parts parts);

inline std::unexpected<Error> FailsVerification(std::string_view what) {
  return Invalid("its copy fails verification: {}", what);
}

}  // namespace hivemend
