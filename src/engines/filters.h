#pragma once

#include "engines/bind.h"

namespace hivemend {

/// What becomes of a query that filters on a top-level column that the engine converts as it reads. The reader holds
/// the condition against statistics of the stored type. kSkips means that rows may be left out.
Reaction OnFilter(const BindingContext& context, const FileTraits& file, const ColumnBinding& column);

}  // namespace hivemend
