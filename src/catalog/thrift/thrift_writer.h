#pragma once

#include "catalog/catalog_writer.h"

namespace hivemend {

/// Each write replaces whole objects, as they were read a moment before: docs/safety.md describes that window.
Result<std::unique_ptr<CatalogWriter>> OpenThriftWriter(const MetastoreSource& source, const Access& access,
                                                        bool writes);

}  // namespace hivemend
