#pragma once

#include "formats/merge_files.h"

namespace hivemend {

/// Keeps one header and one footer, and ends each line in LF. See MergeFiles.
Result<RewrittenFile> MergeLines(const MergeSources& sources, const TextOptions& text, Codec codec, NewFile& output);

}  // namespace hivemend
