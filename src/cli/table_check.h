#pragma once

#include "cli/session.h"
#include "rules/registry.h"

namespace hivemend {

/// What is kept of one table once its facts have been judged.
struct TableOutcome {
  std::string table;
  bool in_scope = true;
  TableKind kind = TableKind::kPlain;
  std::uint64_t partitions = 0;
  std::uint64_t files = 0;
  Findings findings;
  std::vector<NotChecked> not_checked;
  Strings link_targets;
};

TableOutcome ScanAndCheck(const ScanContext& context, const RuleOptions& options, const Rules& rules,
                          const TableOutline& outline);

}  // namespace hivemend
