#pragma once

#include "base/json.h"
#include "formats/row_sink.h"
#include "formats/schema_cache.h"
#include "model/file_profile.h"
#include "storage/store.h"

namespace hivemend {

/// Reads the header, and checks that the file ends with a whole block.
Result<FileFacts> DescribeAvro(const InputFile& file, SchemaCache& schemas);
Status ReadAvroRows(const InputFile& file, const RowSink& sink);
/// See ProfileFile. It counts the rows of each block, and decodes none.
Result<FileProfile> ProfileAvro(const InputFile& file);
/// The same from its header alone, so with no rows.
Result<FileProfile> ProfileAvroHeader(const InputFile& file);

/// Adds the header's metadata to a report of `inspect`.
Status InspectAvro(const InputFile& file, Json& report);

}  // namespace hivemend
