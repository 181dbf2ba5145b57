#pragma once

#include "catalog/catalog_writer.h"
#include "catalog/write_limits.h"

namespace hivemend {

Result<std::unique_ptr<CatalogWriter>> OpenGlueWriter(const MetastoreSource& source, const Access& access, bool writes);

Result<WriteLimits> ReadGlueLimits(const MetastoreSource& source, const Access& access);

}  // namespace hivemend
