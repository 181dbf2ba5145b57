#pragma once

#include <functional>

#include "base/workers.h"
#include "formats/rewrite_file.h"
#include "formats/schema_cache.h"

namespace hivemend {

/// Files with equal kinships can become one, which every engine reads as it read them.
struct Kinship {
  std::string key;          ///< Empty for a file that is never merged.
  bool is_encoded = false;  ///< Its values are encoded anew. Otherwise its row groups or stripes are copied.
  std::uint64_t footer =
      0;  ///< The bytes that it adds to the footer of a merged file. They are no part of the kinship.
};

/// `declared` are the columns that the file is read as.
Result<Kinship> KinshipOf(const InputFile& file, const FileFormat& format, const FileTraits& traits,
                          const Fields& declared);

/// The files of one kinship, in the order in which their rows are written.
struct MergeSources {
  /// Opens one for as long as `use` takes, and names it in a failure. Any thread may.
  Status With(std::size_t index, const std::function<Status(const InputFile&)>& use) const;

  const Inventory& files;  ///< Each suffix is a name.
  std::function<Result<std::unique_ptr<InputFile>>(std::size_t)> open;
  bool is_encoded = false;
  Workers& workers;
};

/// Writes their rows into one file, then reads that back and compares it with what was read. `traits` are those of any
/// of them. The output is left to be finished.
Result<RewrittenFile> MergeFiles(const MergeSources& sources, const FileFormat& format, const FileTraits& traits,
                                 NewFile& output);

/// The size of a row group or stripe that is encoded anew. A thread holds one in memory.
inline constexpr std::uint64_t kEncodedAtOnce = std::uint64_t{32} << 20;

}  // namespace hivemend
