#pragma once

#include "formats/orc/footer_walk.h"
#include "formats/schema_cache.h"

namespace hivemend {

bool HasDroppingWriter(const OrcFooter& footer);

/// The values in one DATA stream.
Result<std::uint64_t> CountStoredDecimals(const InputFile& file, const OrcFooter& footer, std::uint64_t offset,
                                          std::uint64_t length);

/// Counts what the DATA streams of suspect decimal columns really hold, and records it in `facts`.
///
/// Hive's writer before HIVE-13083 counts a decimal as present, then silently skips it if it seems too wide for its
/// type, as zero does for decimal(p,p). Nothing in the footer proves the loss when other values survive.
Status AuditDecimals(const InputFile& file, const OrcFooter& footer, const CachedSchema& schema, FileFacts& facts);

}  // namespace hivemend
