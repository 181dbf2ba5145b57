#pragma once

#include "base/json.h"
#include "repair/rewrite.h"

namespace hivemend {

/// The member `rewrite` of a plan's table.
Json MappingJson(const ColumnMapping& mapping);
Json ToJson(const Rewrite& rewrite);
Result<Rewrite> RewriteFromJson(const Json& json);

}  // namespace hivemend
