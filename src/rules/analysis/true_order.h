#pragma once

#include <optional>

#include "rules/analysis/intent.h"
#include "rules/analysis/misfit.h"

namespace hivemend {

/// An order of the fields that suits the columns clearly better than the declared one.
struct Reordering {
  Intent intent;
  bool types_rule_out_declared = false;  ///< Some field cannot be what it is declared as, and now each can.
  Strings reasons;                       ///< A sentence for each column that gains.
};

/// The misfit of reading the fields as these columns, in order.
double MisfitInOrder(const FieldEvidence& evidence, const Fields& columns);

/// Tries the swaps and moves that ALTER TABLE makes, dropped and inserted columns among them.
std::optional<Reordering> FindTrueOrder(const FieldEvidence& evidence, const Fields& columns);

}  // namespace hivemend
