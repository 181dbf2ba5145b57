#pragma once

#include "catalog/glue/glue_objects.h"

namespace hivemend {

/// A step from one version of a table to the next, as the metastore's log would have it.
struct GlueAlteration {
  std::int64_t at = 0;
  std::string table;
  std::string message;  ///< Empty if versions in between are gone, so that it is not known when the columns changed.
};

/// Oldest first, and without those that changed only statistics or stamps. `name` is the table's in the copy.
Result<std::vector<GlueAlteration>> ReadGlueAlterations(const GlueApi& api, const std::string& table,
                                                        const std::string& name);

}  // namespace hivemend
