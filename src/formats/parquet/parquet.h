#pragma once

#include "base/json.h"
#include "formats/file_tail.h"
#include "formats/rewrite_file.h"
#include "formats/row_sink.h"
#include "formats/schema_cache.h"

namespace hivemend {

/// Whether a file ends as Parquet does.
bool IsParquetTail(std::string_view tail);

/// Walks the footer, and asks the library only about a schema not seen before.
Result<FileFacts> DescribeParquet(const InputFile& file, FileTail& tail, SchemaCache& schemas);
/// The same facts from the library alone: the fallback for odd footers, and the oracle in tests.
Result<FileFacts> DescribeParquetByLibrary(FileTail& tail, SchemaCache& schemas);

Status ReadParquetRows(const InputFile& file, const RowSink& sink);
/// See ReadBounds.
Result<std::vector<Values>> ReadParquetBounds(const InputFile& file);
/// See DecodeFile.
Status DecodeParquet(const InputFile& file);
/// Copies the chunks, and encodes only what is converted or new. See RewriteFile.
Result<RewrittenFile> RewriteParquet(const InputFile& source, const ColumnMapping& mapping, NewFile& output);
/// Adds row groups, column chunks and metadata to a report of `inspect`.
Status InspectParquet(const InputFile& file, Json& report);

}  // namespace hivemend
