#pragma once

#include "whatif/model.h"

namespace hivemend {

/// The facts that a scan would gather of a table if the model were real. With `only`, of just those partitions and
/// any that share a directory with one.
TableFacts FactsOf(Model& model, ModelTable& subject, const std::optional<Strings>& only = std::nullopt);

}  // namespace hivemend
