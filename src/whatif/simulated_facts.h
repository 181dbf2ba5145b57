#pragma once

#include "whatif/simulated_catalog.h"

namespace hivemend {

/// The facts that a scan would gather of a table if the model were real. With `only`, of just those partitions and
/// any that share a directory with one.
TableFacts FactsOf(SimulatedCatalog& simulated, SimulatedTable& subject,
                   const std::optional<Strings>& only = std::nullopt);

}  // namespace hivemend
