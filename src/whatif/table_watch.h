#pragma once

#include "whatif/worsening.h"

namespace hivemend {

/// One table across one statement: examined before it is changed, and again after.
class TableWatch {
 public:
  /// With `only`, of just those partitions. A table that the statement made has no state before.
  TableWatch(SimulatedCatalog& simulated, SimulatedTable& subject, std::optional<Strings> only, const Rules& rules,
             RuleOptions options, bool is_new);

  /// What got worse, each with a safe alternative where there is one. It also corrects the advice of the findings
  /// that the statement's text gave.
  Findings Finish(const Statement& statement, const Script& script, const Renames& renames, Findings& of_text);

  SimulatedTable& subject() const { return *subject_; }

 private:
  Examination Examine() const { return Examination::Of(*simulated_, *subject_, only_, *rules_, options_); }
  bool CascadeWouldDo(const AlterTable& alter, const Renames& renames);
  void AdviseOnColumns(const AlterTable& alter, const Renames& renames, Findings& worse, Findings& of_text);
  void AdviseOnOthers(const Statement& statement, const Script& script, Finding& finding) const;

  SimulatedCatalog* simulated_;
  SimulatedTable* subject_;
  std::optional<Strings> only_;
  const Rules* rules_;
  RuleOptions options_;
  Examination before_;
};

}  // namespace hivemend
