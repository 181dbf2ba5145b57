#pragma once

#include "model/finding.h"
#include "sql/insert_fit.h"
#include "sql/lineage.h"

namespace hivemend {

/// The finding for values that land under another column's name; nothing if none does.
std::optional<Finding> MisplacedValues(const InsertFit& fit, const InsertTarget& target);

/// How a script's INSERT fits the tables as they are known.
InsertFit FitOf(const Flow& flow, const TableLookup& tables);

}  // namespace hivemend
