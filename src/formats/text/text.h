#pragma once

#include "formats/rewrite_file.h"
#include "formats/row_sink.h"
#include "formats/schema_cache.h"

namespace hivemend {

/// What to expect of a file that does not describe itself.
struct Expectation {
  FileFormat format;
  const Fields* columns = nullptr;  ///< The table's, to recognise a header or another delimiter by. May be null.
  std::size_t lines = 50;           ///< How many to look at.
};

/// Describes the first lines of a text file or SequenceFile: their usual number of fields, or their JSON keys.
Status DescribeLines(const InputFile& file, const Expectation& expected, SchemaCache& schemas, FileFacts& facts);

/// Judges the rest of a described file's lines as its first were. Damage fails as kInvalid.
Status JudgeEveryLine(const InputFile& file, const Expectation& expected, FileFacts& facts);

/// Each line as its raw fields, or as the JSON text of each key in `traits.schema`. Headers are lines like any other.
Status ReadLineRows(const InputFile& file, const FileFormat& format, const FileTraits& traits, const RowSink& sink);

/// Moves each line's fields as they are stored. See RewriteFile.
Result<RewrittenFile> RewriteLines(const InputFile& source, const FileFormat& format, const FileTraits& traits,
                                   const RewriteRecipe& recipe, NewFile& output);

}  // namespace hivemend
