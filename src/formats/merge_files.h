#pragma once

#include <functional>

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

/// The files of one kinship, in the order in which their rows are written. One is open at a time.
struct MergeSources {
  std::size_t count = 0;
  std::function<Result<std::unique_ptr<InputFile>>(std::size_t)> open;
  bool is_encoded = false;
};

/// Writes their rows into one file, then reads that back and compares it with what was read. `traits` are those of any
/// of them. The output is left to be finished.
Result<RewrittenFile> MergeFiles(const MergeSources& sources, const FileFormat& format, const FileTraits& traits,
                                 NewFile& output);

/// Values are gathered until their sources amount to this, and then written as one row group or stripe.
inline constexpr std::uint64_t kEncodedAtOnce = std::uint64_t{64} << 20;

}  // namespace hivemend
