#pragma once

#include "rules/analysis/true_order.h"

namespace hivemend {

/// Finds pairs of columns of one type of which each holds what the other's name or comment says: amounts, times,
/// e-mail addresses, phones, ids or names. One odd column alone is no evidence.
std::optional<Reordering> FindSwapsByMeaning(std::span<const Values> rows, const ColumnList& columns,
                                             const TextOptions& text);

}  // namespace hivemend
