#pragma once

#include "base/json.h"
#include "base/module.h"
#include "formats/merge_files.h"
#include "formats/parquet/footer/facts.h"
#include "formats/row_sink.h"
#include "formats/schema_cache.h"
#include "model/file_profile.h"

namespace hivemend {

/// What DescribeParquet gives, from the library alone: the fallback for odd footers, and the oracle in tests.
Result<FileFacts> DescribeParquetByLibrary(FileTail& tail, SchemaCache& schemas);

/// Of a footer up to the end of its schema.
Result<CachedSchema> ParseParquetSchema(std::string_view through_schema);

Status ReadParquetRows(const InputFile& file, const RowSink& sink);
/// See ReadBounds.
Result<std::vector<Values>> ReadParquetBounds(const InputFile& file);
/// See ProfileFile and ReadLeaves.
Result<FileProfile> ProfileParquet(const InputFile& file);
Status ReadParquetLeaves(const InputFile& file, std::span<const std::size_t> leaves, FileProfile& profile);

/// See DecodeFile.
Status DecodeParquet(const InputFile& file);
/// Copies the chunks, and encodes only what is converted or new. See RewriteFile.
Result<RewrittenFile> RewriteParquet(const InputFile& source, const RewriteRecipe& recipe, NewFile& output);
/// See MergeFiles.
Result<RewrittenFile> MergeParquet(const MergeSources& sources, NewFile& output);
/// This entry of a footer's metadata counts the file's own rows, so a merged file lacks it.
inline constexpr std::string_view kPandasKey = "pandas";
/// Adds row groups, column chunks and metadata to a report of `inspect`.
Status InspectParquet(const InputFile& file, Json& report);

/// The program reaches the functions above through this.
struct ParquetModule {
  static constexpr std::string_view kName = "parquet";
  decltype(DescribeParquetByLibrary)& describe;
  decltype(ParseParquetSchema)& parse_schema;
  decltype(ReadParquetRows)& read_rows;
  decltype(ReadParquetBounds)& read_bounds;
  decltype(DecodeParquet)& decode;
  decltype(InspectParquet)& inspect;
  decltype(RewriteParquet)& rewrite;
  decltype(MergeParquet)& merge;
  decltype(ProfileParquet)& profile;
  decltype(ReadParquetLeaves)& read_leaves;
};

}  // namespace hivemend
