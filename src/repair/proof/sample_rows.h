#pragma once

#include "repair/proof/draft.h"

namespace hivemend {

/// A row that the steps change, beside its file: {partition, file, raw, engines: [{engine, before, after}]}. Null if
/// the table has no row to show. The draft may be in either state.
Json RowBeforeAndAfter(Draft& draft, const std::vector<const PlanStep*>& steps);

/// The same where the run moved or replaced files: the first row of a file as the table was, and as it is. Either may
/// be gone.
Json RowOfTwoScans(const Engines& engines, const TableFacts& before, const TableFacts& after);

}  // namespace hivemend
