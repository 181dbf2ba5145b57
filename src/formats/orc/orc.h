#pragma once

#include "base/json.h"
#include "base/module.h"
#include "formats/file_tail.h"
#include "formats/merge_files.h"
#include "formats/row_sink.h"
#include "formats/schema_cache.h"
#include "model/file_profile.h"

namespace hivemend {

/// Walks the footer, asks the library only about a schema not seen before, and counts the values of suspect decimals.
Result<FileFacts> DescribeOrc(const InputFile& file, FileTail& tail, SchemaCache& schemas);
/// The same facts with the library reading the footer: the oracle in tests.
Result<FileFacts> DescribeOrcByLibrary(const InputFile& file, SchemaCache& schemas);

Status ReadOrcRows(const InputFile& file, const RowSink& sink);
/// See ReadBounds.
Result<std::vector<Values>> ReadOrcBounds(const InputFile& file);
/// See ProfileFile and ReadLeaves.
Result<FileProfile> ProfileOrc(const InputFile& file);
Status ReadOrcLeaves(const InputFile& file, std::span<const std::size_t> leaves, FileProfile& profile);

/// See DecodeFile.
Status DecodeOrc(const InputFile& file);
/// Adds statistics, stripes, streams and metadata to a report of `inspect`.
Status InspectOrc(const InputFile& file, Json& report);

/// Copies the streams, and encodes only what is converted, filled or new. See RewriteFile.
Result<RewrittenFile> RewriteOrc(const InputFile& source, const RewriteRecipe& recipe, NewFile& output);

/// See KinshipOf and MergeFiles.
Result<Kinship> OrcKinship(const InputFile& file);
Result<RewrittenFile> MergeOrc(const MergeSources& sources, NewFile& output);

/// The cells of the columns that a mapping fills.
struct LostDecimals {
  std::uint64_t placed = 0;     ///< In stripes that lost every value, so that the rows are known.
  std::uint64_t unplaced = 0;   ///< In the other damaged stripes.
  std::uint64_t survivors = 0;  ///< The values that those still hold.
  bool needs_consent = false;   ///< The mapping does not let them become NULL.
};

Result<LostDecimals> CountLostDecimals(const InputFile& file, const ColumnMapping& mapping);

/// Whether any stripe stores this top-level column as a dictionary.
Result<bool> OrcUsesDictionary(const InputFile& file, std::size_t column);

/// The program reaches the functions above through this.
struct OrcModule {
  static constexpr std::string_view kName = "orc";
  decltype(DescribeOrc)& describe;
  decltype(ReadOrcRows)& read_rows;
  decltype(ReadOrcBounds)& read_bounds;
  decltype(DecodeOrc)& decode;
  decltype(InspectOrc)& inspect;
  decltype(RewriteOrc)& rewrite;
  decltype(CountLostDecimals)& count_lost_decimals;
  decltype(OrcUsesDictionary)& uses_dictionary;
  decltype(OrcKinship)& kinship;
  decltype(MergeOrc)& merge;
  decltype(ProfileOrc)& profile;
  decltype(ReadOrcLeaves)& read_leaves;
};

}  // namespace hivemend
