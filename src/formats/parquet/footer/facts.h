#pragma once

#include "formats/file_tail.h"
#include "formats/parquet/footer/footer_walk.h"
#include "formats/schema_cache.h"
#include "types/value.h"

namespace hivemend {

/// Whether a file ends as Parquet does.
bool IsParquetTail(std::string_view tail);
/// The footer's bytes, whose length and magic have been checked.
Result<std::string_view> ParquetFooterBytes(FileTail& tail);

/// Walks the footer, and loads the library only for an odd one.
Result<FileFacts> DescribeParquet(const InputFile& file, FileTail& tail, SchemaCache& schemas);
Result<FileFacts> ParquetFacts(const ParquetFooter& footer, const CachedSchema& schema);

/// A stored integer as the value that its logical type makes of it.
Value ParquetInteger(std::int64_t stored, const Type& type);

}  // namespace hivemend
