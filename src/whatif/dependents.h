#pragma once

#include "rules/registry.h"
#include "rules/statement_case.h"
#include "sql/insert_fit.h"
#include "sql/lineage.h"
#include "whatif/simulated_catalog.h"

namespace hivemend {

/// The views and scripts that depend on the tables that a statement changes. Made before it runs.
class Dependents {
 public:
  /// The INSERTs of the statement's own script are left out: they are judged where they stand.
  Dependents(SimulatedCatalog& simulated, const Lineage& lineage, const Statement& statement,
             const std::string& script);

  std::vector<StatementEffects::BrokenView> BrokenViews() const;
  /// The other scripts' INSERTs that it makes fail, or fill the wrong columns.
  Findings BrokenInserts() const;

 private:
  InsertFit FitNow(const Flow& flow) const;

  SimulatedCatalog& simulated_;
  const Lineage& lineage_;
  std::map<std::string, Fields> columns_before_;
  std::vector<std::pair<const Flow*, InsertFit>> inserts_;
};

/// Whether a view is still there, and reads a table or column that is not.
bool IsBroken(SimulatedCatalog& simulated, const Lineage& lineage, const StatementEffects::BrokenView& broken);

}  // namespace hivemend
