#pragma once

#include "formats/rewrite_file.h"

namespace hivemend {

/// Reads a text file and its copy again, and compares a checksum of each field. It cuts the bytes in its own way, so
/// that it cannot repeat a mistake of the writer's.
Result<RewrittenFile> VerifyLines(const InputFile& source, const InputFile& copy, const FileFormat& format, Codec codec,
                                  const RewriteRecipe& recipe);

}  // namespace hivemend
