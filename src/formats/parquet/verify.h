#pragma once

#include <unordered_map>

#include "formats/parquet/leaf.h"
#include "formats/rewrite_file.h"

namespace hivemend {

/// The hash of each chunk that was read from the old file, by its offset there.
using ChunkHashes = std::unordered_map<std::int64_t, std::uint64_t>;

/// Compares the two files as the library parses them: copied chunks by their bytes, and others by their values.
Result<RewrittenFile> VerifyParquet(const InputFile& source, parquet::ParquetFileReader& old,
                                    const CachedSchema& old_schema, const ColumnMapping& mapping,
                                    const ChunkHashes& copied, const InputFile& output);

/// Writers give 0, or nothing, for a dictionary that is not there.
inline std::int64_t ChunkStart(std::int64_t dictionary_page, std::int64_t data_page) {
  return dictionary_page > 0 && dictionary_page < data_page ? dictionary_page : data_page;
}

}  // namespace hivemend
