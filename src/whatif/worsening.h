#pragma once

#include "rules/registry.h"
#include "whatif/ddl/execution.h"

namespace hivemend {

/// A table's facts at one moment, and what the rules find in them.
struct Examination {
  TableFacts facts;
  Findings findings;

  static Examination Of(SimulatedCatalog& simulated, SimulatedTable& subject, const std::optional<Strings>& only,
                        const Rules& rules, const RuleOptions& options);
};

/// The findings of `after` that are new or have grown.
Findings Worsened(const Findings& before, const Renames& renames, Findings after);

/// Whether a fault still stands among later findings, under its own rule or another.
bool Persists(const Finding& finding, const Findings& later);

bool AnyAlarm(const Findings& findings);

}  // namespace hivemend
