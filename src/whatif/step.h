#pragma once

#include "rules/registry.h"
#include "sql/lineage.h"
#include "whatif/ddl/execution.h"

namespace hivemend {

struct StepContext {
  SimulatedCatalog* simulated;  ///< Null when the text is only linted.
  const Lineage& lineage;
  const Rules& rules;
  const std::function<RuleOptions(const std::string&)>& options_for;
  const ScriptRunner& runner;
  bool lost_track;  ///< An earlier statement was skipped, and may have made what seems to be missing.
  bool are_tables_certain = true;
};

struct StepOutcome {
  std::string unknown;  ///< Why it could not be run on the model.
  StatementEffects effects;
  Findings of_text;
  std::vector<std::pair<SimulatedTable*, Finding>> of_tables;
  std::vector<SimulatedTable*> watched;
  const SimulatedTable* created = nullptr;
  std::vector<std::pair<SimulatedTable*, std::string>> written_partitions;
};

/// Runs one statement that was understood, and judges it.
StepOutcome RunStep(const StepContext& context, const Statement& statement, const Script& script);

}  // namespace hivemend
