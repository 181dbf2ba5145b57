#pragma once

#include "formats/iceberg/manifests.h"
#include "formats/iceberg/metadata.h"
#include "formats/schema_cache.h"
#include "model/format_fault.h"

namespace hivemend {

/// Holds a manifest's entry against its data file's footer, and gives each fault with its detail.
Result<std::map<FormatFault, std::string>> AuditEntry(const InputFile& file, const ManifestEntry& entry,
                                                      const IcebergMetadata& metadata, SchemaCache& schemas);

}  // namespace hivemend
