#pragma once

#include "catalog/catalog_writer.h"
#include "repair/plan.h"

namespace hivemend {

/// Drops the table through which a rewrite's old files are read, and none of its files. One that is gone, or that is no
/// longer that backup, is left alone.
Status DropBackupTable(CatalogWriter& catalog, const Rewrite& rewrite);

}  // namespace hivemend
