#pragma once

#include <flat_map>
#include <set>

#include "rules/registry.h"
#include "whatif/ddl/execution.h"

namespace hivemend {

/// What the chosen engines get wrong in one partition.
struct Harm {
  std::map<std::string, std::string> failures;                        ///< By engine, the reason.
  std::map<std::string, std::map<std::string, std::string>> misread;  ///< By engine and column.
  std::string of_columns;  ///< One of those that comes of how columns are matched or converted; empty if none does.
  bool misbound = false;
};

/// A table as some steps would leave it, and what each engine would make of it.
struct SimulationResult {
  TableFacts facts;
  Findings findings;
  std::flat_map<std::string, std::shared_ptr<const Harm>> harms;  ///< By partition; only those that have any.

  static SimulationResult Of(SimulatedCatalog& simulated, SimulatedTable& subject, const RuleOptions& options);
  const Harm& HarmIn(const std::string& partition) const;
  bool IsAnyMisbound() const;
};

/// What an engine reads worse in the second; empty if nothing. A query that fails in place of returning wrong values is
/// no worse, and the reverse is.
std::string Worsening(const Harm& before, const Harm& after, const Renames& renames = {});
/// The same for the first partition that has any, with its name.
std::string Worsening(const SimulationResult& before, const SimulationResult& after, const Renames& renames = {});
/// "in dt=1, " or, for a table without partitions, nothing.
std::string InPartition(const std::string& name);

}  // namespace hivemend
