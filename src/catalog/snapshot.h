#pragma once

#include <memory>
#include <string>

#include "catalog/catalog_reader.h"

namespace hivemend {

/// Opens what `--metastore` names: a snapshot or a dump, told apart by content. "-" is a dump on standard input.
Result<std::unique_ptr<CatalogReader>> OpenCatalog(const std::string& source);

/// Saves the metastore at `source` as a snapshot. `target` is replaced only by a whole one.
Status WriteSnapshot(const std::string& source, const std::string& target);

}  // namespace hivemend
