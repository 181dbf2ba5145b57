#pragma once

#include <string_view>

#include "formats/row_sink.h"
#include "formats/schema_cache.h"
#include "formats/text/text.h"
#include "storage/store.h"

namespace hivemend {

/// What a file's own bytes say that it is. Anything without a magic number is kText, or kUnknown if it is binary.
Result<Container> SniffContainer(const InputFile& file, std::string_view name);

/// Reads a file's footer or first lines. Damage, and a format other than the expected one, are facts. It fails only
/// when the file could not be read or is over a limit, which proves nothing about it.
Result<FileFacts> DescribeFile(const InputFile& file, std::string_view name, const Expectation& expected,
                               SchemaCache& schemas);

/// The facts of a file that is damaged.
FileFacts CorruptFile(Container container, std::string problem);

/// Decodes every value of a file that was described as sound, and keeps none. Damage fails as kInvalid.
/// What is odd about lines of text is added to `facts`.
Status DecodeFile(const InputFile& file, const Expectation& expected, FileFacts& facts);

/// The lowest and highest numbers that the footer gives for top-level columns, as rows that are NULL elsewhere.
Result<std::vector<Values>> ReadBounds(const InputFile& file, Container container);

/// The rows of a file that was described as sound, as they are stored.
Status ReadRows(const InputFile& file, const FileFormat& format, const FileTraits& traits, const RowSink& sink);

}  // namespace hivemend
