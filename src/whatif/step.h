#pragma once

#include "rules/registry.h"
#include "sql/lineage.h"
#include "whatif/ddl/execution.h"
#include "whatif/doubts.h"

namespace hivemend {

struct StepContext {
  SimulatedCatalog* simulated;  ///< Null when the text is only linted.
  const Lineage& lineage;
  const Rules& rules;
  const std::function<RuleOptions(const std::string&)>& options_for;
  const ScriptRunner& runner;
  const Doubts& doubts;
  bool are_tables_certain = true;
  bool has_metastore = true;  ///< Otherwise the scripts' own DDL is all that is known.
};

struct StepOutcome {
  std::string unknown;  ///< Why it, or what it selects from, could not be judged.
  StatementEffects effects;
  Findings of_text;
  std::vector<std::pair<SimulatedTable*, Finding>> of_tables;
  std::vector<SimulatedTable*> watched;
  const SimulatedTable* created = nullptr;
  std::vector<std::pair<SimulatedTable*, std::string>> written_partitions;
};

/// Runs one statement, and judges it.
StepOutcome RunStep(const StepContext& context, const Statement& statement, const Script& script);

}  // namespace hivemend
